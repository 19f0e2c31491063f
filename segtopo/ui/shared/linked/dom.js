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
