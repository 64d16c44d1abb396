// Package parallel does a series of jobs on all cores, and takes their results in order.
// With two cores, which the replay also uses, that saves a tenth of the time of `check`.
package parallel

import "runtime"

// Pipeline hands out jobs to fill, and uses each again once its result has been
// taken, so that their buffers are allocated once. It is for use by one goroutine.
type Pipeline[Job any] struct {
	// New makes an empty job.
	New func() *Job
	// Work does a job, on a goroutine of its own.
	Work func(*Job)
	// Take is given each job that is done, in order, on the caller's goroutine.
	Take func(*Job)

	idle    []*Job
	started []started[Job]
}

type started[Job any] struct {
	job  *Job
	done chan struct{}
}

// Next returns a job to fill and start. It waits for the oldest if enough are under way.
func (p *Pipeline[Job]) Next() *Job {
	const jobsPerCore = 4 // With fewer, a core waits for the next to be handed out.
	if len(p.started) > jobsPerCore*runtime.GOMAXPROCS(0) {
		p.takeOldest()
	}
	if len(p.idle) == 0 {
		return p.New()
	}
	job := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return job
}

// Start begins a job that Next returned.
func (p *Pipeline[Job]) Start(job *Job) {
	done := make(chan struct{})
	p.started = append(p.started, started[Job]{job, done})
	go func() {
		defer close(done)
		p.Work(job)
	}()
}

// Finish does a last job, which Next returned, on the caller's goroutine, and takes all that are left.
func (p *Pipeline[Job]) Finish(last *Job) {
	p.Work(last)
	for len(p.started) > 0 {
		p.takeOldest()
	}
	p.take(last)
}

func (p *Pipeline[Job]) takeOldest() {
	oldest := p.started[0]
	p.started = p.started[1:]
	<-oldest.done
	p.take(oldest.job)
}

func (p *Pipeline[Job]) take(job *Job) {
	p.Take(job)
	p.idle = append(p.idle, job)
}
