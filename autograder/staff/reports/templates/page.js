for (const header of document.querySelectorAll("#students th:has(button)")) {
  header.querySelector("button").addEventListener("click", () => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[header.cellIndex].textContent;
    const number = (row) => (isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
    const compare = header.classList.contains("number")
      ? (a, b) => number(a) - number(b)
      : (a, b) => text(a).localeCompare(text(b), undefined, { numeric: true });
    const body = header.closest("table").tBodies[0];
    body.append(...[...body.rows].sort((a, b) => direction * compare(a, b)));
  });
}
