package scene

// Memo keeps values for as long as each frame asks for them. The zero value is ready to use.
type Memo[K comparable, V any] struct{ current, previous map[K]V }

// Get returns the value for a key, and builds it if it has none.
func (m *Memo[K, V]) Get(key K, build func() V) V {
	if value, ok := m.current[key]; ok {
		return value
	}
	value, ok := m.previous[key]
	if !ok {
		value = build()
	}
	if m.current == nil {
		m.current = map[K]V{}
	}
	m.current[key] = value
	return value
}

// Age starts a frame. It forgets what the last frame that asked for anything did not ask for.
func (m *Memo[K, V]) Age() {
	if m.current != nil {
		m.current, m.previous = nil, m.current
	}
}

// Worker runs a few jobs at a time in the background.
type Worker struct{ busy, finished chan struct{} }

// NewWorker returns an idle worker.
func NewWorker() *Worker {
	const mostJobs = 3
	return &Worker{busy: make(chan struct{}, mostJobs), finished: make(chan struct{}, 1)}
}

// Finished yields when a job has ended, so that a new frame may have more to show.
func (w *Worker) Finished() <-chan struct{} { return w.finished }

// Future is a value that is loaded in the background. It has no queue: it starts when it is
// asked for and the worker has room, so what the user has already scrolled past is never loaded.
type Future[V any] struct {
	worker *Worker
	load   func() V
	// loaded is nil until the job has started, and is closed when value is set.
	loaded chan struct{}
	value  V
}

// Later returns a future for the result of load, which must not touch the history.
func Later[V any](w *Worker, load func() V) *Future[V] { return &Future[V]{worker: w, load: load} }

// Value returns the value if it has been loaded. It never waits.
func (f *Future[V]) Value() (value V, ready bool) {
	if f.loaded == nil {
		f.start()
		return value, false
	}
	select {
	case <-f.loaded:
		return f.value, true
	default:
		return value, false
	}
}

func (f *Future[V]) start() {
	select {
	case f.worker.busy <- struct{}{}:
	default:
		return
	}
	f.loaded = make(chan struct{})
	go func() {
		f.value = f.load()
		close(f.loaded)
		<-f.worker.busy
		select {
		case f.worker.finished <- struct{}{}:
		default:
		}
	}()
}
