// What the Play screen must do in the browser itself.
window.playTable = {
  // The second click of a double click, or a key that is held down, would land on the next move.
  click(event, emit) {
    const control = event.target.closest("[data-choice]");
    if (control && event.detail < 2) emit(control.dataset.choice, control.closest("[data-moment]").dataset.moment);
  },

};

// Drawing the seat again drops the focus. It goes back to the same control, or else to the first that there is.
{
  let last = null;
  document.addEventListener("focusin", ({ target }) => (last = target.dataset.choice));
  document.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && last && event.preventDefault());
  new MutationObserver(() => {
    if (!last || document.activeElement !== document.body) return;
    const controls = [...document.querySelectorAll("[data-choice]:enabled, .help button")].filter((each) => each.offsetParent);
    (controls.find((each) => each.dataset.choice === last) ?? controls[0])?.focus({ preventScroll: true });
  }).observe(document.documentElement, { childList: true, subtree: true });
}
