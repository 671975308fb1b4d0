const dialog = document.querySelector("dialog");
const shown = document.getElementById("shown");

document.querySelector("main").addEventListener("click", (event) => {
  const citation = event.target.closest("a.citation");
  if (!citation || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  citation.focus({ preventScroll: true }); // so that closing returns here in every browser
  shown.replaceChildren(...document.getElementById(citation.hash.slice(1)).cloneNode(true).children);
  dialog.showModal();
  const passages = shown.querySelector(".passages");
  passages.focus();
  const mark = passages.querySelector(".marks rect, mark");
  if (mark) {
    const below = mark.getBoundingClientRect().top - passages.getBoundingClientRect().top;
    if (below > passages.clientHeight * 0.6) passages.scrollTop = below - passages.clientHeight * 0.4;
  }
});

dialog.addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close();
});
