for (const root of document.querySelectorAll(".viewer")) {
  const { games, pieces } = JSON.parse(root.querySelector("script").textContent);
  const [menu, slider] = ["select", "input"].map((tag) => root.querySelector(tag));
  const part = (name) => root.querySelector(`[data-part="${name}"]`);
  const who = (game, seat) => `Seat ${seat}` + (game.names[seat] ? ` (${game.names[seat]})` : "");

  const show = () => {
    const game = games[menu.selectedIndex];
    const step = game.steps[slider.value];
    const line = step.line ? (step.seat === null ? "" : `${who(game, step.seat)}: `) + step.line : "the start";
    part("step").textContent = `Step ${slider.value} of ${slider.max} · ${line}`;
    part("story").replaceChildren(...step.told.map((textContent) => Object.assign(document.createElement("div"), { textContent })));
    part("chances").replaceChildren(
      ...step.chances.map(([chance, reach], seat) => {
        const row = document.createElement("div");
        const bar = Object.assign(document.createElement("progress"), { max: 100, value: chance });
        row.append(bar, ` ${chance}%${reach ? ` ±${reach}` : ""} to win: ${who(game, seat)}`);
        return row;
      }),
    );
    part("position").innerHTML = step.html.map((piece) => pieces[piece]).join(""); // the game escaped it
  };
  const open = () => {
    slider.max = games[menu.selectedIndex].steps.length - 1;
    slider.value = 0;
    show();
  };

  menu.append(...games.map((game) => new Option(game.title)));
  menu.addEventListener("change", open);
  slider.addEventListener("input", show);
  root.querySelectorAll("button").forEach((button, forward) =>
    button.addEventListener("click", () => {
      slider.value = Number(slider.value) + (forward ? 1 : -1);
      show();
    }),
  );
  open();
}
