// Edits wait here until the workbench says that it has them, so that none is lost while it cannot be reached.
window.outbox = {
  name: null,

  entries() {
    return JSON.parse(localStorage.getItem(this.name) ?? "[]");
  },

  waiting() {
    return this.entries().map((entry) => entry.edit);
  },

  send(edit) {
    const entry = { id: crypto.randomUUID(), edit };
    localStorage.setItem(this.name, JSON.stringify([...this.entries(), entry]));
    this.flush();
  },

  // All that wait are sent, in order. The workbench knows those that it has had before.
  flush() {
    if (window.socket?.connected && this.entries().length) emitEvent("edits", this.entries());
  },

  done(ids) {
    localStorage.setItem(this.name, JSON.stringify(this.entries().filter((entry) => !ids.includes(entry.id))));
  },

  open(name) {
    this.name = `workbench-${name}`;
    const follow = () => {
      document.body.classList.toggle("offline", !window.socket.connected);
      this.flush();
    };
    const listen = () => {
      if (!window.socket?.connected) return setTimeout(listen, 50);
      window.socket.on("connect", follow).on("disconnect", follow);
      follow();
    };
    listen();
  },
};

// A click on a button is not kept for later, so it is refused.
document.addEventListener(
  "click",
  (event) => document.body.classList.contains("offline") && event.target.closest("button, .q-select, .q-checkbox") && event.stopPropagation(),
  true,
);
