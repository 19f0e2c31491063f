// The map: units, pan and zoom, the legend, and the selected feature's marks.

class MapPane {
  constructor(view) {
    this.view = view
    this.frame = view.find(".map")
    this.listen()
  }

  draw(map, zoom) {
    this.map = map
    this.units = map.paths.map((d, unit) => svg("path", { d, "data-unit": unit }))
    const group = svg("g", { class: this.units.length > 1500 ? "units dense" : "units" })
    for (const unit of this.units) group.append(unit)
    this.view.find(".units").replaceWith(group)
    this.view.find(".front").setAttribute("d", map.front ?? "")
    this.view.find(".colouring").replaceChildren(...map.colourings.map(each => html("option", {}, each.name)))
    this.view.find(".colouring").hidden = map.colourings.length < 2
    this.frame.setAttribute("aria-label", `Map of ${map.city}. Arrow keys pan; plus and minus zoom.`)
    this.look(zoom)
  }

  colour(name) {
    this.colouring = this.map.colourings.find(each => each.name === name) ?? this.map.colourings[0]
    const { classes, colours } = this.colouring
    this.view.find(".colouring").value = this.colouring.name
    this.units.forEach((path, unit) => path.setAttribute("fill", colours[classes[unit]]))
  }

  // `zoom` is the centre and the width of the view, or null for the whole city.
  look(zoom = this.zoom) {
    const [width, height] = [this.frame.clientWidth || 1, this.frame.clientHeight || 1]
    const [right, bottom] = this.map.size
    this.zoom = zoom
    this.whole = 1.06 * Math.max(right, (bottom * width) / height)
    const [x, y, across] = (this.shown = zoom ?? [right / 2, bottom / 2, this.whole])
    this.pixel = across / width
    const box = `${x - across / 2} ${y - (height * this.pixel) / 2} ${across} ${height * this.pixel}`
    for (const layer of [".ground", ".marks"]) this.view.find(layer).setAttribute("viewBox", box)
    this.frame.classList.toggle("zoomed", zoom !== null)
    const [length, label] = this.map.scales.findLast(([each]) => each < 120 * this.pixel) ?? this.map.scales[0]
    this.view.find(".scale path").setAttribute("d", `M2 15v6h${length / this.pixel}v-6`)
    this.view.find(".scale text").textContent = label
    this.markEnds()
  }

  move(dx, dy, factor = 1) {
    const [x, y, across] = this.shown
    if (across * factor < this.whole / 100 || across * factor > this.whole * 40) return
    this.look([x + dx * this.pixel, y + dy * this.pixel, across * factor])
    this.view.remember({ zoom: this.zoom.map(Math.round).join("_") })
  }

  mark(bar) {
    const joined = units => (units ?? []).map(unit => this.map.paths[unit]).join("")
    this.view.find(".core").setAttribute("d", joined(bar?.core))
    this.view.find("#reach").setAttribute("d", joined(bar?.reach))
    this.ends = bar?.ends ?? []
    this.markEnds()
  }

  markEnds() {
    const marks = (this.ends ?? []).map((point, dies) => endMark(dies, `translate(${point}) scale(${this.pixel})`))
    this.view.find(".ends").replaceChildren(...marks)
  }

  sweep(step, resting) {
    this.map.entries?.forEach((entry, unit) => this.units[unit].classList.toggle("waiting", entry > step))
    const front = this.view.find(".front")
    front.style.display = resting ? "none" : ""
    front.setAttribute("stroke-width", this.map.widths?.[step] ?? 0)
  }

  drawLegend() {
    const legend = this.view.find(".legend")
    const { name, ramp, colours, shades, keys } = this.colouring
    legend.replaceChildren()
    let [x, y] = [0, 8]
    const add = (width, parts, label) => {
      const text = svg("text", { x: width + 4, y: 11 }, label)
      const entry = legend.appendChild(svg("g", {}, [...parts, text]))
      // With room to spare, because a saved figure is shown in another font.
      const needed = width + 14 + 1.12 * text.getComputedTextLength()
      if (x > 0 && x + needed > this.frame.clientWidth) [x, y] = [0, y + 19]
      entry.setAttribute("transform", `translate(${x} ${y})`)
      x += needed
    }
    const swatch = attributes => [svg("rect", { width: 13, height: 13, ...attributes })]
    if (ramp) {
      const strip = colours.slice(0, shades).map((fill, at) => svg("rect", { x: 2 * at, width: 2.5, height: 13, fill }))
      add(-12, [], `${name}: ${ramp[0]}`)
      legend.lastChild.lastChild.setAttribute("x", 0)
      add(102, strip, ramp.at(-1))
    }
    for (const [fill, label] of keys) add(13, swatch({ fill }), label)
    if (this.map.holders || this.view.scene.marked) {
      ;[x, y] = [0, y + 19]
      add(13, swatch({ class: "core" }), "Core")
      add(13, swatch({ class: "reach", style: "stroke-width:2", x: 1 }), "Reach, just before it ends")
      add(13, [endMark(false, "translate(7 8) scale(.85)")], "Appears (birth)")
      add(13, [endMark(true, "translate(7 7)")], "Ends (death)")
    }
    legend.setAttribute("height", y + 18)
  }

  describe(unit) {
    const { names, counts, percents, groups, people, notes } = this.map
    const [total, ...each] = counts[unit].map(count => count.toLocaleString("en"))
    const lines = groups.map((group, at) => `${group}: ${each[at]} (${percents[unit][at]}%)`)
    return [names[unit], `${total} ${people}`, ...lines, notes[unit] ?? []].flat().join("\n")
  }

  listen() {
    const { frame, view } = this
    const unitAt = event => event.target.dataset?.unit
    let held = null
    let dragged = false
    frame.onpointerdown = event => {
      held = event.target.closest("button, select") ? null : event
      dragged = false
    }
    frame.onpointermove = event => {
      const [dx, dy] = held && event.buttons ? [held.clientX - event.clientX, held.clientY - event.clientY] : [0, 0]
      if (Math.abs(dx) + Math.abs(dy) > (dragged ? 0 : 4) && !view.paints) {
        frame.setPointerCapture(event.pointerId)
        ;[held, dragged] = [event, true]
        this.move(dx, dy)
      }
      view.tip(event, unitAt(event) && !event.buttons ? this.describe(unitAt(event)) : "")
    }
    frame.onpointerleave = event => view.tip(event, "")
    frame.onclick = event => {
      const factor = event.target.dataset?.zoom
      if (factor === "0") {
        this.look(null)
        view.remember({ zoom: null })
      } else if (factor) this.move(0, 0, Number(factor))
      else if (!dragged && !event.target.closest("select")) view.pickUnit(unitAt(event))
    }
    frame.onwheel = event => {
      if (view.paints) return
      event.preventDefault()
      const { left, top, width, height } = frame.getBoundingClientRect()
      const factor = event.deltaY > 0 ? 1.2 : 1 / 1.2
      const [dx, dy] = [event.clientX - left - width / 2, event.clientY - top - height / 2]
      this.move(dx * (1 - factor), dy * (1 - factor), factor)
    }
    frame.onkeydown = event => {
      const moves = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60], "+": [0, 0, 0.6], "-": [0, 0, 1 / 0.6] }
      if (event.target !== frame || !moves[event.key]) return
      event.preventDefault()
      this.move(...moves[event.key])
    }
    view.find(".colouring").onchange = event => {
      this.colour(event.target.value)
      this.drawLegend()
      view.remember({ colour: event.target.value })
    }
  }
}
