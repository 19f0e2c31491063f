// Making elements. Words are only ever set as text, because names come from users' files.

function fill(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...[content].flat())
  return element
}

const svg = (tag, attributes = {}, content = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content)

const html = (tag, attributes = {}, content = []) => fill(document.createElement(tag), attributes, content)

const endMark = (dies, transform) =>
  svg("path", { class: dies ? "end dies" : "end", transform, d: dies ? "M-5-5h10v10h-10z" : "M0-8l7 12h-14z" })

function unitPaths(paths) {
  const group = svg("g", { class: paths.length > 1500 ? "units dense" : "units" })
  paths.forEach((d, unit) => group.append(svg("path", { d, "data-unit": unit })))
  return group
}

// The number of whatever can be selected at an element, or null.
function featureAt(element) {
  const number = element.closest("[data-bar]")?.dataset.bar
  return number === undefined ? null : Number(number)
}

// Each row is its feature's number and its cells, of which the first is a button.
function fillTable(table, columns, rows) {
  const drawn = rows.map(([number, [name, ...cells]]) =>
    html("tr", { "data-bar": number }, [html("button", {}, name), ...cells].map(cell => html("td", {}, cell))),
  )
  table.hidden = !rows.length
  table.querySelector("thead").replaceChildren(html("tr", {}, columns.map(name => html("th", { scope: "col" }, name))))
  table.querySelector("tbody").replaceChildren(...drawn)
}
