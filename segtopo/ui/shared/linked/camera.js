// Pan and zoom, for one map or for several that move together.

const MOVES = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60], "+": [0, 0, 0.6], "-": [0, 0, 1 / 0.6] }

class Camera {
  // `pane` hears of each new view (`looked`), and of a `hover` or a `click` that is no drag.
  constructor(view, pane) {
    Object.assign(this, { view, pane, zoom: null })
  }

  // A map that was on show keeps its zoom. A new one takes the address's.
  show(map, frames, inAddress) {
    const zoom = inAddress?.split("_").map(Number)
    const linked = zoom?.length === 3 && zoom.every(Number.isFinite) && zoom[2] > 0 ? zoom : null
    Object.assign(this, { map, frames, zoom: this.map?.id === map.id ? this.zoom : linked })
    for (const frame of frames) this.listen(frame)
  }

  // `zoom` is the centre and the width of the view, or null for the whole city.
  look(zoom = this.zoom) {
    const [width, height] = (this.size = [this.frames[0].clientWidth || 1, this.frames[0].clientHeight || 1])
    const [right, bottom] = this.map.size
    this.zoom = zoom
    this.whole = 1.06 * Math.max(right, (bottom * width) / height)
    const [x, y, across] = (this.shown = zoom ?? [right / 2, bottom / 2, this.whole])
    this.pixel = across / width
    this.corner = [x - across / 2, y - (height * this.pixel) / 2]
    // For what keeps its size on the screen, and so is laid out in pixels.
    this.inPixels = `translate(${this.corner}) scale(${this.pixel})`
    const room = Math.min(120, width / 3) * this.pixel
    const [length, label] = this.map.scales.findLast(([each]) => each < room) ?? this.map.scales[0]
    for (const frame of this.frames) {
      for (const layer of frame.querySelectorAll(".ground, .marks")) {
        layer.setAttribute("viewBox", `${this.corner.join(" ")} ${across} ${height * this.pixel}`)
      }
      frame.classList.toggle("zoomed", zoom !== null)
      frame.querySelector(".scale path").setAttribute("d", `M2 15v6h${length / this.pixel}v-6`)
      frame.querySelector(".scale text").textContent = label
    }
    this.pane.looked()
  }

  onScreen([x, y]) {
    return [(x - this.corner[0]) / this.pixel, (y - this.corner[1]) / this.pixel]
  }

  move(dx, dy, factor = 1) {
    const [x, y, across] = this.shown
    if (across * factor < this.whole / 100 || across * factor > this.whole * 40) return
    this.look([x + dx * this.pixel, y + dy * this.pixel, across * factor])
    this.view.remember({ zoom: this.zoom.map(Math.round).join("_") })
  }

  listen(frame) {
    const { view, pane } = this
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
      view.tip(event, event.buttons ? "" : pane.hover(event.target))
    }
    frame.onpointerleave = event => view.tip(event, "")
    frame.onclick = event => {
      const factor = event.target.dataset?.zoom
      if (factor === "0") {
        this.look(null)
        view.remember({ zoom: null })
      } else if (factor) this.move(0, 0, Number(factor))
      else if (!dragged) pane.click(event.target)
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
      if (event.target !== frame || !MOVES[event.key]) return
      event.preventDefault()
      this.move(...MOVES[event.key])
    }
  }
}
