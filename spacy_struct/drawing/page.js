// Choosing a relation, in the list or in the graph, marks all that carries its number.
document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-relation]");
  if (!control) return;
  const section = control.closest("section");
  const number = control.classList.contains("chosen") ? null : control.dataset.relation;
  for (const element of section.querySelectorAll("[data-relation], [data-evidence], [data-end]")) {
    const { relation, evidence, end } = element.dataset;
    const chosen = (relation ?? evidence ?? end).split(" ").includes(number);
    element.classList.toggle("chosen", chosen);
    if (element.matches("button")) element.setAttribute("aria-expanded", chosen);
  }
});
