// The Automap tab: choose a map and see its walls. The studio loads this file as it is.

export function mount(element, host) {
  element.innerHTML = `
    <div class="ob-toolbar">
      <select class="ob-input automap-choice" aria-label="Map"></select>
      <span class="ob-muted" role="status"></span>
    </div>
    <svg class="automap-walls" role="img" aria-label="Walls"><path /></svg>`;
  const [choice, status, svg, path] = element.querySelectorAll("select, span, svg, path");
  let latest = 0;

  async function draw() {
    const turn = ++latest;
    const names = await host.call("names");
    const name = names.includes(choice.value) ? choice.value : names[0];
    let walls = [];
    let words = "This WAD has no maps.";
    try {
      if (names.length) {
        walls = await host.call("walls", { name });
        words = `Walls: ${walls.length}`;
      }
    } catch (error) {
      words = error.message;
    }
    if (turn !== latest) return;

    choice.replaceChildren(...names.map((each) => new Option(each, each, false, each === name)));
    status.textContent = words;
    // North is up in Doom, and down in SVG.
    path.setAttribute("d", walls.map(([x1, y1, x2, y2]) => `M${x1} ${-y1}L${x2} ${-y2}`).join(""));
    const { x, y, width, height } = path.getBBox();
    svg.setAttribute("viewBox", `${x - 32} ${y - 32} ${width + 64} ${height + 64}`);
  }

  choice.addEventListener("change", draw);
  host.on("change", draw);
  draw();
}
