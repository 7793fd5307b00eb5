// What the deck's grid must do in the browser itself. AG Grid's free edition has no clipboard.
window.deckGrid = {
  MOST_PASTED: 200000,
  api: null,

  column: {
    editable: true,
    sortable: false,
    cellDataType: false,
    tooltipValueGetter: (cell) => cell.data?.faults[cell.colDef.field],
    cellClassRules: { fault: (cell) => cell.colDef.field in cell.data.faults },
    // The grid's own event comes a moment late, so a click on Save could overtake the edit that it ends.
    valueSetter: ({ data, colDef, newValue }) => {
      const detail = [data.place, colDef.field, (data[colDef.field] = newValue ?? "")];
      document.querySelector(".deck").dispatchEvent(new CustomEvent("edit", { detail }));
      return true;
    },
    // Arrows move between cells, so Tab is free to leave the grid unless a cell is being edited.
    suppressKeyboardEvent: ({ event, editing }) => !editing && deckGrid.leave(event),
    suppressHeaderKeyboardEvent: ({ event }) => deckGrid.leave(event),
  },

  ready(api) {
    this.api = api;
  },

  leave(event) {
    if (event.key !== "Tab") return false;
    const grid = event.target.closest(".deck");
    const others = [...document.querySelectorAll("button:enabled")].filter((each) => each.offsetParent && !grid.contains(each));
    const next = others.findIndex((each) => grid.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
    event.preventDefault();
    others[next - event.shiftKey]?.focus();
    return true;
  },

  // On a narrow screen, pinned columns would leave no room for the others.
  fit({ api, clientWidth }) {
    if (!clientWidth) return;
    api.setColumnsPinned(["name"], "left");
    api.setColumnsPinned(["reading"], clientWidth > 700 ? "right" : null);
  },

  place() {
    const cell = this.api.getFocusedCell();
    return cell && [cell.rowIndex, cell.column.getColId()];
  },

  typing(event, emit) {
    if (event.target.matches("input") && this.place()) emit(...this.place(), event.target.value);
  },

  paste(event, emit) {
    const text = event.clipboardData.getData("text/plain");
    const isOneCell = !/[\t\n]/.test(text.trimEnd());
    if (!this.place() || (isOneCell && event.target.matches("input"))) return;
    event.preventDefault();
    this.api.stopEditing(true);
    emit(...this.place(), text.length > this.MOST_PASTED ? null : text);
  },

  copy(event) {
    if (!this.place() || event.target.matches("input")) return;
    const [row, column] = this.place();
    event.clipboardData.setData("text/plain", this.api.getDisplayedRowAtIndex(row).data[column] ?? "");
    event.preventDefault();
  },
};
