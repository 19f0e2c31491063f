// Saving what is on screen as one SVG file, with its caption and source.

function saveFigure(view) {
  const parts = []
  const place = (selector, x, y) => {
    const element = view.find(selector)
    const { width, height } = element.getBoundingClientRect()
    parts.push(fill(element.cloneNode(true), { x, y, width, height }, []))
    return [x + width, y + height]
  }
  let [left, bottom] = [0, 0]
  if (view.scene.map) {
    place(".ground", 12, 12)
    const [right, below] = place(".marks", 12, 12)
    place(".scale", 18, below - 30)
    ;[left, bottom] = [right, place(".legend", 12, below)[1]]
  }
  const [width, axisBottom] = place(".axis", left + 12, place(".barcode", left + 12, 12)[1])
  let y = Math.max(bottom, axisBottom) + 8
  const line = new RegExp(`\\S.{0,${Math.floor(width / 6.8)}}(?=\\s|$)`, "g")
  const feature = view.feature(view.selected)
  const paragraphs = [
    view.step < view.last && `Shown part of the way through the sweep. ${view.scene.thresholds[view.step]}.`,
    feature && `${feature.title}. ${feature.sentence}`,
    `${view.scene.folds[view.fold]}.`,
    view.scene.caption,
  ]
  for (const paragraph of paragraphs.filter(Boolean)) {
    for (const words of paragraph.match(line) ?? []) parts.push(svg("text", { x: 12, y: (y += 16) }, words))
    y += 6
  }
  const figure = svg("svg", { class: "figure", width: width + 12, height: y + 8, style: view.root.style.cssText }, [
    svg("style", {}, view.styles),
    svg("rect", { width: "100%", height: "100%", fill: "#fff" }),
    ...parts,
  ])
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(figure)], { type: "image/svg+xml" }))
  html("a", { href, download: view.fileName }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60000)
}
