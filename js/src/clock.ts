import type { Link } from "./link";

/** The frame number of an animation. It runs in the browser, and Python hears of it when it stops. */
export class Clock {
  frame = 0;
  private epoch?: number;
  private wasPlaying = false;
  private lastTick?: number;

  constructor(private link: Link) {}

  get playing(): boolean {
    return !!this.link.frame.picture.clock?.playing;
  }

  follow(): void {
    const { clock } = this.link.frame.picture;
    if (!clock) return;
    const stopped = this.wasPlaying && !clock.playing;
    this.wasPlaying = clock.playing;
    if (clock.epoch !== this.epoch) [this.frame, this.epoch] = [clock.frame, clock.epoch];
    else if (stopped) {
      this.frame = Math.floor(this.frame);
      this.link.input({ clock: { frame: this.frame, epoch: clock.epoch } });
    }
  }

  tick(milliseconds: number): void {
    const { clock } = this.link.frame.picture;
    if (!clock?.playing) return;
    // A long gap means that the clock was paused or off screen: carry on from where it was.
    const seconds = Math.min((milliseconds - (this.lastTick ?? milliseconds)) / 1000, 0.1);
    this.frame = (this.frame + clock.rate * seconds) % clock.period;
    this.lastTick = milliseconds;
  }
}
