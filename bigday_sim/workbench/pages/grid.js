// What the deck's grid must do in the browser itself. AG Grid's free edition has no clipboard.
window.deckGrid = {
  MOST_PASTED: 200000,
  READING_WIDTH: 240,
  NARROW: 700,
  AROUND_THE_ROWS: 100,
  api: null,
  deck: null,
  width: 0,
  layout: "",
  blank: crypto.randomUUID(),

  column: {
    sortable: false,
    cellDataType: false,
    wrapHeaderText: true,
    // Arrows move between cells, so Tab is free to leave the grid unless a cell is being edited.
    suppressKeyboardEvent: ({ event, editing }) => !editing && deckGrid.leave(event),
    suppressHeaderKeyboardEvent: ({ event }) => deckGrid.leave(event),
  },

  idOf: (column) => (column.is_own ? `own:${column.key}` : column.key),

  ready(api) {
    this.api = api;
    this.draw();
  },

  show(deck) {
    this.deck = deck;
    this.draw();
  },

  resized(width) {
    this.width = width || this.width;
    this.draw();
  },

  // A short deck leaves the rest of the screen to the verdict.
  fitHeight() {
    let height = this.AROUND_THE_ROWS;
    this.api?.forEachNode((node) => (height += node.rowHeight));
    document.querySelector(".deck")?.style.setProperty("--height", `${height}px`);
  },

  stoppedEditing() {
    offers.close();
    setTimeout(() => this.draw());
  },

  // Nothing moves while a cell is being typed, and afterwards the focus is on the card that it was on.
  draw() {
    const { api, deck } = this;
    if (!api || !deck || !this.width || api.getEditingCells().length) return;
    const layout = JSON.stringify([deck.columns, deck.sizes, deck.shows_all, this.width]);
    if (layout !== this.layout) api.setGridOption("columnDefs", this.columns());
    this.layout = layout;

    const before = this.place();
    const hasFocus = document.activeElement?.closest(".deck");
    api.setGridOption("rowData", this.rows());
    api.setGridOption("pinnedBottomRowData", [{ ...deck.whole, id: "whole" }]);
    api.refreshCells({ force: true, suppressFlash: true });
    const node = before && api.getRowNode(before.row.id);
    if (node && node.rowIndex !== before.index && hasFocus) api.setFocusedCell(node.rowIndex, before.column);
    else if (before && node?.rowIndex !== before.index) api.clearFocusedCell();
  },

  // Edits that the workbench does not have yet are shown on top of its rows.
  rows() {
    const empty = (id) => ({ id, is_new: true, cells: {}, faults: {}, lights: {}, reading: "" });
    const rows = structuredClone(this.deck.rows);
    for (const edit of outbox.waiting().filter((each) => each.kind === "cell")) {
      if (edit.is_new && !rows.some((row) => row.id === edit.card)) rows.push(empty(edit.card));
      const row = rows.find((each) => each.id === edit.card);
      if (row) row.cells[this.idOf(edit.column)] = edit.text;
    }
    if (rows.some((row) => row.id === this.blank)) this.blank = crypto.randomUUID();
    return [...rows, { ...empty(this.blank), reading: "To add a card, type its name in this row." }];
  },

  // Every column that is in use comes first, then the read-back, and then as many of the others as there is room for.
  columns() {
    const { columns, sizes, shows_all } = this.deck;
    const isNarrow = this.width < this.NARROW;
    const total = (some, key) => some.reduce((sum, each) => sum + each[key], 0);
    const shown = columns.filter((each) => each.in_use || shows_all || isNarrow);
    const isTight = total(shown, "width") + 76 * sizes.length > this.width;
    const lightWidth = isTight ? 52 : 76;
    let room = this.width - 14 - lightWidth * sizes.length - total(shown, "width");
    const hasReading = room >= this.READING_WIDTH;
    if (hasReading) room -= this.READING_WIDTH;
    for (const each of columns.filter((column) => !shown.includes(column))) {
      if ((room -= each.width) >= 0) shown.push(each);
    }
    const cells = columns.filter((each) => shown.includes(each)).map((each) => this.cellColumn(each, isTight && !isNarrow));
    const reading = {
      colId: "reading",
      headerName: "what it does",
      valueGetter: ({ data }) => data.reading,
      minWidth: this.READING_WIDTH,
      flex: this.READING_WIDTH,
      wrapText: true,
      autoHeight: true,
      cellClass: "meaning",
    };
    const lights = sizes.map((size) => ({
      colId: `light-${size.players}`,
      headerName: size.heading,
      width: lightWidth,
      pinned: isNarrow ? null : "right",
      valueGetter: ({ data }) => {
        const light = data.lights[size.players];
        return light && (isTight ? light.sign : `${light.sign} ${light.brief}`.trim());
      },
      tooltipValueGetter: ({ data }) => data?.lights[size.players]?.words,
      cellClass: "light",
      cellClassRules: Object.fromEntries(
        ["red", "amber", "grey", "green"].map((colour) => [colour, ({ data }) => data.lights[size.players]?.colour === colour]),
      ),
    }));
    return [...cells, ...(hasReading ? [reading] : []), ...lights];
  },

  cellColumn(each, isTight) {
    const id = this.idOf(each);
    const column = { key: each.key, is_own: each.is_own };
    const least = isTight ? each.least_width : each.width;
    return {
      colId: id,
      context: column,
      headerName: each.is_own ? each.key : each.key.replaceAll("_", " "),
      headerTooltip: each.meaning,
      headerClass: each.is_own ? "own" : "",
      ...(id === "name" ? { pinned: "left", width: least } : { minWidth: least, flex: each.width }),
      wrapText: each.wraps,
      autoHeight: each.wraps,
      editable: ({ node }) => !node.rowPinned,
      valueGetter: ({ data }) => data.cells[id],
      tooltipValueGetter: ({ data }) => data?.faults[id] ?? (data?.cells[id]?.length > 8 ? data.cells[id] : null),
      cellClassRules: { fault: ({ data }) => id in data.faults, "stale-text": ({ data }) => id === "text" && !!data.has_stale_text },
      // The grid's own event comes a moment late, so a click on Save could overtake the edit that it ends.
      valueSetter: ({ data, oldValue, newValue }) => {
        const text = (data.cells[id] = newValue ?? "");
        if (text !== (oldValue ?? "")) outbox.send({ kind: "cell", card: data.id, is_new: !!data.is_new, column, text });
        return true;
      },
    };
  },

  leave(event) {
    if (event.key !== "Tab") return false;
    const grid = event.target.closest(".deck");
    const others = [...document.querySelectorAll("button:enabled, .q-item")].filter((each) => each.offsetParent && !grid.contains(each));
    const next = others.findIndex((each) => grid.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
    event.preventDefault();
    others[next - event.shiftKey]?.focus();
    return true;
  },

  place() {
    const cell = this.api?.getFocusedCell();
    const row = cell && !cell.rowPinned && this.api.getDisplayedRowAtIndex(cell.rowIndex)?.data;
    return row ? { row, index: cell.rowIndex, column: cell.column } : null;
  },

  chosen(emit) {
    if (this.place()) emit(this.place().row.id);
  },

  typing(event, emit) {
    const place = this.place();
    if (!place || !event.target.matches("input") || event.key?.startsWith("Arrow")) return;
    const { value, selectionStart } = event.target;
    emit({ card: place.row.id, column: place.column.getColDef().context, text: value }, value.slice(0, selectionStart));
  },

  paste(event) {
    const place = this.place();
    const text = event.clipboardData.getData("text/plain");
    const isOneCell = !/[\t\n]/.test(text.trimEnd());
    if (!place || (isOneCell && event.target.matches("input"))) return;
    event.preventDefault();
    this.api.stopEditing(true);
    const typed = this.api.getAllDisplayedColumns().filter((each) => each.getColDef().context);
    const columns = typed.slice(Math.max(typed.indexOf(place.column), 0)).map((each) => each.getColDef().context);
    const { id, is_new } = place.row;
    outbox.send({ kind: "paste", card: id, is_new: !!is_new, columns, text: text.length > this.MOST_PASTED ? null : text });
  },

  copy(event) {
    const place = this.place();
    if (!place || event.target.matches("input")) return;
    const rowNode = this.api.getRowNode(place.row.id);
    event.clipboardData.setData("text/plain", this.api.getCellValue({ rowNode, colKey: place.column }) ?? "");
    event.preventDefault();
  },
};

// The Cards screen fills whatever height the top of the page leaves.
const followTop = () => {
  const top = document.querySelector(".top");
  if (!top) return setTimeout(followTop, 20);
  new ResizeObserver(() => document.body.style.setProperty("--top", `${top.offsetHeight}px`)).observe(top);
};
followTop();
