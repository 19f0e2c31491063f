// The map: units, pan and zoom, the legend, and the selected feature's marks.

const AROUND = [[0, 1], [1, 0], [-1, 0], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]]

class MapPane {
  constructor(view) {
    this.view = view
    this.frame = view.find(".map")
    this.listen()
  }

  draw(map, zoom) {
    Object.assign(this, { map, bar: null })
    this.units = map.paths.map((d, unit) => svg("path", { d, "data-unit": unit }))
    const group = svg("g", { class: this.units.length > 1500 ? "units dense" : "units" })
    for (const unit of this.units) group.append(unit)
    this.view.find(".units").replaceWith(group)
    this.view.find(".front").setAttribute("d", map.front ?? "")
    this.view.find(".colouring").replaceChildren(...map.colourings.map(each => html("option", {}, each.name)))
    this.view.find(".colouring").hidden = map.colourings.length < 2
    this.drawLines()
    this.view.find(".show-reach").hidden = !map.holders
    this.view.find(".layers").hidden = !map.holders && map.colourings.length < 2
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
    this.drawNames([width, height], [x - across / 2, y - (height * this.pixel) / 2])
  }

  drawLines() {
    const { bars, lines = [] } = this.view.scene
    const drawn = lines.map(({ path, thickness }, at) =>
      svg("g", { class: "line", "data-bar": bars.length + at, style: `--width:${1.2 + 2.3 * thickness}px` },
        ["near", "casing", "ink"].map(part => svg("path", { class: part, d: path }))),
    )
    this.view.find(".lines").replaceChildren(...drawn.reverse())
    this.view.find(".show-lines").hidden = !lines.length
  }

  // Circles and labels keep their size, so they are laid out in pixels from the view's `corner`.
  drawNames(size, corner) {
    const onScreen = ([x, y]) => [(x - corner[0]) / this.pixel, (y - corner[1]) / this.pixel]
    const circles = []
    for (const circle of this.map.circles ?? []) {
      const radius = Math.max(8, (circle.size * Math.min(...size)) / 11)
      let [x, y] = onScreen(circle.at)
      // Middles are rounded, so two can coincide. Each must still show its number.
      while (circles.some(other => Math.hypot(other.x - x, other.y - y) < 16)) x += 4
      circles.push({ ...circle, x, y, radius })
    }
    const beside = ({ x, y, radius, label }) => ({
      lines: label, room: 1, kind: "named",
      spots: (across, down) =>
        AROUND.map(([dx, dy]) => {
          const out = radius / Math.hypot(dx, dy) + 2
          return [x + dx * (out + across), y + dy * (out + down)]
        }),
    })
    const centred = ([x, y, name]) => ({ lines: [name], room: 26, kind: "place", spots: () => [onScreen([x, y])] })
    const [buttons, scale] = [[size[0] - 20, 50, 22, 55], [70, size[1] - 14, 70, 14]]
    const taken = [buttons, scale, ...circles.map(({ x, y, radius }) => [x, y, 0.7 * radius, 0.7 * radius])]
    const most = Math.min(40, LABELS_AT_FIRST * Math.max(1, this.whole / this.shown[2]))
    const transform = `translate(${corner}) scale(${this.pixel})`
    fill(this.view.find(".labels"), { transform }, []).replaceChildren(
      ...placeLabels(circles.toSorted((one, other) => one.rank - other.rank).map(beside), taken, size, Infinity),
      ...placeLabels(this.map.labels.map(centred), taken, size, most),
    )
    fill(this.view.find(".circles"), { transform }, []).replaceChildren(
      ...circles.map(({ x, y, radius, bar, rank }) =>
        svg("g", { class: bar === this.view.selected ? "circle selected" : "circle", "data-bar": bar }, [
          svg("circle", { cx: x, cy: y, r: radius }),
          svg("text", { x, y: y + 4 }, String(rank)),
        ]),
      ),
    )
  }

  showLayers({ lines, reach }) {
    this.view.find('[name="lines"]').checked = lines
    this.view.find('[name="reach"]').checked = reach
    this.view.find(".lines").classList.toggle("off", !lines)
    this.fade()
  }

  fade() {
    const inside = this.view.find('[name="reach"]').checked && this.bar?.reach && new Set(this.bar.reach)
    if (inside || this.faded) this.units.forEach((path, unit) => path.classList.toggle("beyond", Boolean(inside) && !inside.has(unit)))
    this.faded = Boolean(inside)
  }

  move(dx, dy, factor = 1) {
    const [x, y, across] = this.shown
    if (across * factor < this.whole / 100 || across * factor > this.whole * 40) return
    this.look([x + dx * this.pixel, y + dy * this.pixel, across * factor])
    this.view.remember({ zoom: this.zoom.map(Math.round).join("_") })
  }

  mark(bar, asked) {
    this.bar = bar
    this.view.find("#core").setAttribute("d", (bar?.core ?? []).map(unit => this.map.paths[unit]).join(""))
    this.view.find(".asked").setAttribute("d", this.map.paths[asked] ?? "")
    this.markEnds()
    this.fade()
  }

  markEnds() {
    const marks = (this.bar?.ends ?? []).map((point, dies) => endMark(dies, `translate(${point}) scale(${this.pixel})`))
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
      add(13, swatch({ class: "core", style: "stroke-width:2.5", x: 1 }), "Selected core")
      if (this.view.scene.lines?.length && this.view.find('[name="lines"]').checked) {
        add(13, swatch({ fill: "#111", stroke: "#fff", y: 4, height: 4.5 }), "Dividing line")
      }
      if (this.view.find('[name="reach"]').checked) add(13, swatch({ fill: "#8a93a01f" }), "Beyond its reach")
      add(13, [endMark(false, "translate(7 8) scale(.85)")], "Appears (birth)")
      add(13, [endMark(true, "translate(7 7)")], "Ends (death)")
    }
    if (this.map.sketch) {
      ;[x, y] = [0, keys.length ? y + 19 : y]
      add(-4, [], this.map.sketch)
    }
    legend.setAttribute("height", y + 18)
  }

  describe(unit) {
    const { names, counts, percents, groups, people, notes } = this.map
    if (!counts) return names[unit]
    const [total, ...each] = counts[unit].map(count => count.toLocaleString("en"))
    const lines = groups.map((group, at) => `${group}: ${each[at]} (${percents[unit][at]}%)`)
    return [names[unit], `${total} ${people}`, ...lines, notes[unit] ?? []].flat().join("\n")
  }

  answer(unit) {
    const { names, counts, percents, groups, group, people, notes } = this.map
    const share = counts[unit][0] ? `, ${percents[unit][group]}% ${groups[group]}` : ""
    return [`${names[unit]}: ${counts[unit][0].toLocaleString("en")} ${people}${share}.`, notes[unit] ?? []].flat().join(" ")
  }

  listen() {
    const { frame, view } = this
    const unitAt = event => event.target.dataset?.unit
    const barAt = event => event.target.closest("[data-bar]")?.dataset.bar
    let held = null
    let dragged = false
    frame.onpointerdown = event => {
      held = event.target.closest("button") ? null : event
      dragged = false
    }
    frame.onpointermove = event => {
      const [dx, dy] = held && event.buttons ? [held.clientX - event.clientX, held.clientY - event.clientY] : [0, 0]
      if (Math.abs(dx) + Math.abs(dy) > (dragged ? 0 : 4) && !view.paints) {
        frame.setPointerCapture(event.pointerId)
        ;[held, dragged] = [event, true]
        this.move(dx, dy)
      }
      if (event.buttons) view.tip(event, "")
      else if (barAt(event)) view.tip(event, view.barPane.describe(Number(barAt(event))))
      else view.tip(event, unitAt(event) ? this.describe(unitAt(event)) : "")
    }
    frame.onpointerleave = event => view.tip(event, "")
    frame.onclick = event => {
      const factor = event.target.dataset?.zoom
      if (factor === "0") {
        this.look(null)
        view.remember({ zoom: null })
      } else if (factor) this.move(0, 0, Number(factor))
      else if (dragged) return
      else if (barAt(event)) view.pick(Number(barAt(event)))
      else view.pickUnit(unitAt(event))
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
    for (const box of view.root.querySelectorAll(".layers input")) {
      box.onchange = () => {
        const [lines, reach] = ["lines", "reach"].map(name => view.find(`[name="${name}"]`).checked)
        this.showLayers({ lines, reach })
        this.drawLegend()
        view.remember({ lines: lines ? null : "off", reach: reach ? "on" : null })
      }
    }
    view.find(".colouring").onchange = event => {
      this.colour(event.target.value)
      this.drawLegend()
      view.remember({ colour: event.target.value })
    }
  }
}
