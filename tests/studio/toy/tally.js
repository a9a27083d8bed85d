// Gives the tests its host, and shows every event that it hears.
export function mount(element, host) {
  const log = element.appendChild(document.createElement("output"));
  for (const name of ["change", "select", "params", "theme", "news", "reconnect"]) {
    host.on(name, (detail) => log.append(`${name} ${JSON.stringify(detail)}; `));
  }
  const pane = element.appendChild(document.createElement("div"));
  pane.className = "ob-pane";
  Object.assign(window, { host, pane });
  return () => {
    window.unmounted = true;
  };
}
