// What is wrong with the page as it stands: controls that a toolbar has lost, and text below 4.5:1 in either theme.
() => {
  const faults = [];
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const layer of layers) {
      context.fillStyle = layer;
      context.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const backgrounds = (element) =>
    element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const texts = (element) => [
    ...([...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim()) ? [null] : []),
    ...(element.placeholder ? ["::placeholder"] : []),
    ...["::before", "::after"].filter((part) => /\w"/.test(getComputedStyle(element, part).content)),
  ];
  const shown = [...document.querySelectorAll("body *:not(svg *, :disabled, :disabled *)")].filter((element) =>
    element.checkVisibility(),
  );
  for (const theme of ["dark", "light"]) {
    document.documentElement.dataset.theme = theme;
    for (const element of shown) {
      for (const part of texts(element)) {
        const behind = backgrounds(element);
        const pair = [luminance(behind), luminance([...behind, getComputedStyle(element, part).color])];
        const ratio = Math.max(...pair) / Math.min(...pair);
        if (ratio < 4.5) faults.push(`${theme}: ${element.tagName}.${element.className} has ${ratio.toFixed(1)}:1`);
      }
    }
  }
  for (const control of shown.filter((element) => element.matches(".ob-toolbar :is(a, button, input, select)"))) {
    const [own, bar] = [control, control.closest(".ob-toolbar")].map((each) => each.getBoundingClientRect());
    if (own.right > Math.min(bar.right, innerWidth) + 1 || own.bottom > bar.bottom + 1) {
      faults.push(`${control.ariaLabel ?? control.textContent} is outside its toolbar`);
    }
  }
  return faults;
}
