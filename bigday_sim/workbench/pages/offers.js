// The list of words that is offered under a cell while it is typed.
window.offers = {
  list: null,
  input: null,
  start: 0,
  words: [],
  chosen: -1,

  // `typed` is what the words are for. If more has been typed since, a newer list is on its way.
  show(typed, start, words) {
    const input = document.activeElement;
    if (!input?.matches(".deck input") || input.value.slice(0, input.selectionStart) !== typed) return;
    this.close();
    if (!words.length) return;
    Object.assign(this, { input, start: [...typed].slice(0, start).join("").length, words: words.map(([word]) => word) });
    this.list = Object.assign(document.createElement("ul"), { className: "offers", role: "listbox", ariaLabel: "Offers" });
    words.forEach(([word, meaning], place) => {
      const item = Object.assign(document.createElement("li"), { role: "option" });
      item.append(Object.assign(document.createElement("b"), { textContent: word }), ` ${meaning}`);
      item.addEventListener("mousedown", (event) => {
        event.preventDefault();
        this.take(place);
      });
      this.list.append(item);
    });
    document.body.append(this.list);
    const [box, own] = [input, this.list].map((each) => each.getBoundingClientRect());
    this.list.style.left = `${Math.max(0, Math.min(box.left, innerWidth - own.width))}px`;
    this.list.style.top = `${box.bottom + own.height > innerHeight ? box.top - own.height : box.bottom}px`;
  },

  close() {
    this.list?.remove();
    Object.assign(this, { list: null, chosen: -1 });
  },

  take(place) {
    const { input, start, words } = this;
    this.close();
    input.setRangeText(words[place], start, input.selectionStart, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  },

  // Enter and Tab take a word only after an arrow has chosen it, so typing is never changed unasked.
  key(event) {
    if (!this.list) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      this.chosen = (Math.max(this.chosen, step < 0 ? 0 : -1) + step + this.words.length) % this.words.length;
      [...this.list.children].forEach((item, place) => (item.ariaSelected = place === this.chosen));
    } else if (["Enter", "Tab"].includes(event.key) && this.chosen >= 0) {
      this.take(this.chosen);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  },
};
document.addEventListener("keydown", (event) => offers.key(event), true);
