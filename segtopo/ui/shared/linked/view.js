// Ties the panes together. Python works out the scene; nothing here asks the server to draw.

const PLAY_MILLISECONDS = 9000

class View extends Linked {
  constructor(root) {
    super(root)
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
  }

  load(start) {
    const { map, bars } = this.scene
    this.stop()
    this.root.classList.toggle("stacks", Boolean(map && bars))
    this.find(".map-pane").hidden = !map
    for (const part of [".zoom", ".scale"]) this.find(part).toggleAttribute("hidden", this.paints)
    for (const part of [".bar-pane", ".sentence", ".threshold", ".at", ".small", ".folding", ".more", ".tables"]) {
      this.find(part).hidden = !bars || this.without.includes(part.slice(1))
    }
    const around = this.without.includes("small") ? 50 : 200
    this.root.style.setProperty("--around", `${around}px`)
    if (map) {
      this.mapPane.draw(map, start.zoom)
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
  }

  layOut() {
    if (this.scene.map) {
      this.mapPane.camera.look()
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
    this.mark(this.selected)
    this.sweep()
  }

  // `asked` is a unit that was clicked, which the sentence answers for first.
  select(number, asked) {
    const feature = this.feature(number) ?? this.scene.marked
    this.selected = number
    if (this.scene.map) this.mapPane.mark(feature, asked)
    if (!this.scene.bars) return
    if (this.scene.bars[number] && !this.barPane.numbers.includes(number)) this.drawBars()
    this.mark(number)
    const said = feature ? [html("b", {}, `${feature.title}. `), feature.sentence] : [this.scene.hint]
    if (asked !== undefined) {
      const where = feature ? "It is in the core of " : "It is in the core of no bar that is shown."
      said.splice(0, feature ? 0 : 1, html("b", {}, `${this.mapPane.answer(asked)} `), where)
    }
    const sentence = this.find(".sentence")
    sentence.replaceChildren(...said)
    sentence.classList.toggle("chosen", Boolean(feature))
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
}

export default mount(View)
