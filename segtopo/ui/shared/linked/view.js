// Ties the panes together. Python works out the scene; nothing here asks the server to draw.

const PLAY_MILLISECONDS = 9000
const views = new WeakMap()

class View {
  constructor(root) {
    this.root = root
    this.find = selector => root.querySelector(selector)
    this.mapPane = new MapPane(this)
    this.barPane = new BarPane(this)
    this.find(".play").onclick = () => (this.playing ? this.pause() : this.play())
    this.find(".save").onclick = () => saveFigure(this)
    this.find(".at").oninput = event => {
      this.step = event.target.valueAsNumber
      this.pause()
    }
    this.find(".fold").oninput = event => {
      this.fold = event.target.valueAsNumber
      this.drawBars()
      this.remember({ fold: this.fold })
    }
    root.addEventListener("keydown", event => event.key === "Escape" && this.pick(null))
    this.resizing = new ResizeObserver(() => root.clientWidth !== this.width && this.layOut())
  }

  update({ data, setStateValue, setTriggerValue }) {
    Object.assign(this, { setStateValue, setTriggerValue }, data.options)
    this.styles = this.root.getRootNode().querySelector("style")?.textContent ?? ""
    if (data.digest !== this.digest) this.load(data)
    if (data.selection[0] !== this.selectionNumber) this.select(data.selection[1])
    this.selectionNumber = data.selection[0]
    this.resizing.observe(this.root)
  }

  load({ digest, scene, start }) {
    const before = this.scene
    const { map, bars, colours = [] } = (this.scene = JSON.parse(scene))
    this.stop()
    this.root.hidden = false
    Object.assign(this, { digest, selectionNumber: null, selected: null })
    ;["--enclave", "--hole", "--selected"].forEach((name, at) => this.root.style.setProperty(name, colours[at] ?? ""))
    this.root.style.setProperty("--height", this.height)
    this.root.classList.toggle("stacks", Boolean(map && bars))
    this.find(".map-pane").hidden = !map
    for (const part of [".zoom", ".scale"]) this.find(part).toggleAttribute("hidden", this.paints)
    for (const part of [".bar-pane", ".sentence", ".threshold", ".at", ".small", ".folding", ".more", ".tables"]) {
      this.find(part).hidden = !bars || this.without.includes(part.slice(1))
    }
    const around = this.without.includes("small") ? 50 : 200
    this.root.style.setProperty("--around", `${around}px`)
    if (map) {
      const zoom = start.zoom?.split("_").map(Number)
      const linked = zoom?.length === 3 && zoom.every(Number.isFinite) && zoom[2] > 0 ? zoom : null
      this.mapPane.draw(map, before?.map?.id === map.id ? this.mapPane.zoom : linked)
      this.mapPane.colour(start.colour ?? this.mapPane.colouring?.name)
      this.mapPane.showLayers({ lines: start.lines !== "off", reach: start.reach === "on" })
    }
    if (bars) {
      this.last = this.scene.thresholds.length - 1
      const slide = (selector, value) => Object.assign(this.find(selector), { max: this.last, value }).valueAsNumber
      this.step = slide(".at", start.at ?? this.last)
      this.fold = slide(".fold", this.without.includes("folding") ? 0 : (start.fold ?? this.scene.fold))
      // These two are HTML that Python wrote, with every name in it escaped.
      this.find(".images").innerHTML = this.scene.images
      this.find(".image-key div").innerHTML = this.scene.imageKey
    }
    this.layOut()
  }

  layOut() {
    this.width = this.root.clientWidth
    if (this.scene.map) {
      this.mapPane.look()
      this.mapPane.drawLegend()
    }
    if (this.scene.bars) this.drawBars()
  }

  unfolded(number) {
    return this.fold <= this.scene.bars[number].lastUnfolded
  }

  // Dividing lines are numbered on from the bars.
  feature(number) {
    const { bars = [], lines = [] } = this.scene
    return number === null ? undefined : (bars[number] ?? lines[number - bars.length])
  }

  drawBars() {
    this.barPane.draw(this.scene.order.filter(number => this.unfolded(number) || number === this.selected))
    this.find(".folding span").textContent = this.scene.folds[this.fold]
    this.barPane.mark(this.selected)
    this.sweep()
  }

  // `asked` is a unit that was clicked, which the sentence answers for first.
  select(number, asked) {
    const feature = this.feature(number) ?? this.scene.marked
    this.selected = number
    if (this.scene.map) this.mapPane.mark(feature, asked)
    if (!this.scene.bars) return
    if (this.scene.bars[number] && !this.barPane.numbers.includes(number)) this.drawBars()
    this.barPane.mark(number)
    const said = feature ? [html("b", {}, `${feature.title}. `), feature.sentence] : [this.scene.hint]
    if (asked !== undefined) {
      const where = feature ? "It is in the core of " : "It is in the core of no bar that is shown."
      said.splice(0, feature ? 0 : 1, html("b", {}, `${this.mapPane.answer(asked)} `), where)
    }
    const sentence = this.find(".sentence")
    sentence.replaceChildren(...said)
    sentence.classList.toggle("chosen", Boolean(feature))
  }

  // The visitor's own choice: paint it first, and tell Python afterwards.
  pick(number, asked) {
    this.select(number, asked)
    requestAnimationFrame(() => setTimeout(() => this.setStateValue("picked", { digest: this.digest, bar: number, time: Date.now() })))
  }

  pickUnit(unit) {
    if (this.paints) return unit && this.setTriggerValue("painted", Number(unit))
    const holders = this.scene.map.holders
    if (holders) this.pick(holders[unit]?.find(number => this.unfolded(number)) ?? null, unit)
  }

  sweep() {
    const resting = this.step === this.last
    this.find(".at").value = this.step
    this.find(".at").setAttribute("aria-valuetext", this.scene.thresholds[this.step])
    this.find("output").textContent = resting ? "Watch the bars form, or drag the slider." : this.scene.thresholds[this.step]
    this.barPane.sweep(this.step / this.last, resting)
    if (this.scene.map) this.mapPane.sweep(this.step, resting)
  }

  play() {
    const began = performance.now() - ((this.step % this.last) / this.last) * PLAY_MILLISECONDS
    const frame = () => {
      const step = Math.min(this.last, Math.floor(((performance.now() - began) / PLAY_MILLISECONDS) * this.last))
      if (step !== this.step) {
        this.step = step
        this.sweep()
      }
      if (step < this.last) this.playing = requestAnimationFrame(frame)
      else this.pause()
    }
    this.find(".play").textContent = "❚❚ Pause"
    frame()
  }

  stop() {
    cancelAnimationFrame(this.playing)
    this.playing = null
    this.find(".play").textContent = "▶ Play"
  }

  pause() {
    this.stop()
    this.sweep()
    this.remember({ at: this.step === this.last ? null : this.step })
  }

  // Browsers limit how often the address may change, so changes are gathered for a moment.
  remember(changes) {
    if (!this.inAddress) return
    this.unsaved = { ...this.unsaved, ...changes }
    clearTimeout(this.saving)
    this.saving = setTimeout(() => {
      const address = new URL(location)
      for (const [name, value] of Object.entries(this.unsaved)) {
        if (value === null) address.searchParams.delete(name)
        else address.searchParams.set(name, value)
      }
      this.unsaved = {}
      history.replaceState(history.state, "", address)
    }, 100)
  }

  tip(event, words) {
    const tip = Object.assign(this.find(".tip"), { hidden: !words, textContent: words })
    if (!words) return
    const { left, top, width } = this.root.getBoundingClientRect()
    tip.style.left = `${Math.min(event.clientX - left + 14, width - tip.offsetWidth)}px`
    tip.style.top = `${event.clientY - top + 14}px`
  }
}

export default function (component) {
  const root = component.parentElement.querySelector(".view")
  if (!views.has(root)) views.set(root, new View(root))
  const view = views.get(root)
  view.update(component)
  return () => {
    view.stop()
    view.resizing.disconnect()
    clearTimeout(view.saving)
  }
}
