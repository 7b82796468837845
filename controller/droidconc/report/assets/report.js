"use strict";
// The page can be read without this. It adds copying, filtering, and pointing at screens.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function copy(text, source) {
  navigator.clipboard.writeText(text).then(() => {
    source.classList.add("copied");
    setTimeout(() => source.classList.remove("copied"), 1200);
  });
}

for (const button of all(".command button")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", () => copy(button.previousElementSibling.textContent, button));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("samp")) copy(`${target.closest(".method").dataset.id}@${target.textContent}`, target);
  const linked = target.matches("a") && document.getElementById(target.hash.slice(1));
  if (linked) linked.open = true;
});

for (const filter of all("#filter")) {
  const rows = all(".class").map((row) => [row, all(".name, h4", row).map((each) => each.textContent).join(" ").toLowerCase()]);
  filter.hidden = false;
  filter.addEventListener("input", () => {
    for (const [row, names] of rows) row.hidden = !names.includes(filter.value.trim().toLowerCase());
  });
}

for (const screen of all(".screen")) {
  const moves = all(`.move[data-ends~="${screen.dataset.number}"]`);
  for (const [name, isLit] of [["mouseenter", true], ["focus", true], ["mouseleave", false], ["blur", false]]) {
    screen.addEventListener(name, () => moves.forEach((move) => move.classList.toggle("lit", isLit)));
  }
}
