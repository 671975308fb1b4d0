// The address says what is open: nothing (the form), ?library or ?run=NAME.
window.litdeck = {
  go(address) {
    if (address !== location.search) history.pushState(null, "", location.pathname + address);
    this.moved();
  },
  moved() {
    document.getElementById("moved")?.click();
  },
  show() {
    const asked = new URLSearchParams(location.search);
    document.documentElement.dataset.view = asked.get("run") ? "run" : asked.has("library") ? "library" : "start";
    scrollTo(0, 0);
  },
  ticket(held) {
    return held && new URLSearchParams(location.search).has("run") ? held : crypto.getRandomValues(new Uint32Array(4)).join("-");
  },
  started(address) {
    if (address) this.go(address);
    else setTimeout(() => document.getElementById("start-problem").scrollIntoView({ block: "nearest" }), 100);
  },
  enlarge(number) {
    const pictures = [...document.querySelectorAll(".slides img")];
    if (!pictures[number - 1]) return;
    const viewer = document.getElementById("viewer");
    viewer.dataset.number = number;
    Object.assign(viewer.querySelector("img"), { src: pictures[number - 1].src, alt: pictures[number - 1].alt });
    viewer.querySelector("span").textContent = `Slide ${number} of ${pictures.length}`;
    if (!viewer.open) viewer.showModal();
  },
};

// Gradio would start the review without the files that are still on their way.
for (const kind of ["click", "keydown", "keypress"]) {
  addEventListener(kind, (event) => {
    const starts = kind === "click" ? event.target.closest("#begin, #add") : event.key === "Enter" && event.target.closest("#question");
    if (starts && starts.closest("#start, #growth").querySelector(".uploading")) {
      event.stopPropagation();
      event.preventDefault();
    }
  }, true);
}

addEventListener("popstate", () => litdeck.moved());

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const viewer = document.getElementById("viewer");
  const target = event.target.closest("a[data-go], [data-slide], [data-step], [data-close]");
  if (event.target === viewer || target?.hasAttribute("data-close")) viewer.close();
  else if (target?.dataset.slide) litdeck.enlarge(Number(target.dataset.slide));
  else if (target?.dataset.step) litdeck.enlarge(Number(viewer.dataset.number) + Number(target.dataset.step));
  else if (target) {
    event.preventDefault();
    litdeck.go(target.search);
  }
});

document.addEventListener("keydown", (event) => {
  const viewer = document.getElementById("viewer");
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (viewer?.open && step) litdeck.enlarge(Number(viewer.dataset.number) + step);
});
