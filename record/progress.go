package record

// Progress is how far a deployment has come, as its [Job] has noted from any goroutine.
type Progress struct {
	previewed, changing, stopping, saving latch
}

// NotePreview says that the recording holds planned steps.
func (p *Progress) NotePreview() { p.previewed.set() }

// NoteChange says that the questions are over and the engine is at work.
func (p *Progress) NoteChange() { p.changing.set() }

// NoteStopping says that the engine was interrupted, perhaps by a key that only it saw.
func (p *Progress) NoteStopping() { p.stopping.set() }

// NoteSaving says that the work is over. No signal is passed on from then on,
// as it could kill the engine while it saves the state.
func (p *Progress) NoteSaving() { p.saving.set() }

// Changing is closed by NoteChange.
func (p *Progress) Changing() <-chan struct{} { return p.changing.done() }

// HasSteps reports whether there is anything to show, planned or real.
func (p *Progress) HasSteps() bool { return p.previewed.isSet() || p.changing.isSet() }

// Stopping reports whether the deployment has been interrupted.
func (p *Progress) Stopping() bool { return p.stopping.isSet() }

// Interruptible is false once an interrupt could no longer help.
func (p *Progress) Interruptible() bool { return !p.saving.isSet() }
