// Package workload generates a deployment as a base, a journal and an event log.
package workload

import (
	"fmt"
	"math/rand/v2"
)

type action uint8

const (
	same action = iota
	update
	replace
	rename
	remove
	refresh
	refreshGone
)

type resource struct {
	name, typ string
	// parent and needs are indices of earlier resources; the stack's is 0.
	parent    int
	needs     []int
	action    action
	component bool
	// padding is the number of bytes beyond the usual 3 KB.
	padding int
}

// Workload is a stack, what one run does to it, and how that run is written down.
type Workload struct {
	Name      string
	resources []resource
	// parallel is how many operations begin before any of them ends.
	parallel int
	// epochs repeats the run, and gaps skips a number after that many entries.
	epochs, gaps int
}

// firstOwn is the index after the stack's resource and the provider.
const firstOwn = 2

func build(name string, size int, shape func(i int, r *resource)) Workload {
	w := Workload{Name: name, parallel: 8, epochs: 1, resources: []resource{
		{name: "shop-dev", typ: "pulumi:pulumi:Stack", component: true}, {name: "default", typ: "pulumi:providers:cloud"},
	}}
	types := []string{
		"storage/bucket:Bucket",
		"compute/function:Function",
		"iam/role:Role",
		"network/firewall:Firewall",
		"sql/instance:Instance",
	}
	for i := firstOwn; i < size; i++ {
		r := resource{name: fmt.Sprintf("tenant-%05d-%c", i/5, 'a'+i%5), typ: "cloud:" + types[i%5], action: update}
		shape(i, &r)
		w.resources = append(w.resources, r)
	}
	return w
}

// Typical is 55% same, 32% updates, 10% replacements and 3% renames, one of
// them of a resource that a third of the stack depends on.
func Typical(size int) Workload {
	random := rand.New(rand.NewPCG(1, 2))
	return build(fmt.Sprintf("typical, %d", size), size, func(i int, r *resource) {
		switch n := random.IntN(100); {
		case i == firstOwn || n < 3:
			r.action = rename
		case n < 13:
			r.action = replace
		case n >= 45:
			r.action = same
		}
		if i > firstOwn && i%3 == 0 {
			r.needs = append(r.needs, firstOwn)
		}
		for distance := 10; distance <= 30 && i-distance-10 > firstOwn; distance += 10 + 10*random.IntN(2) {
			r.needs = append(r.needs, i-distance-random.IntN(10))
		}
	})
}

// Shapes are the odd cases, each of which would show something quadratic.
func Shapes() []Workload {
	chained := func(a action) func(int, *resource) {
		return func(i int, r *resource) {
			r.action = a
			if i > firstOwn {
				r.needs = []int{i - 1}
			}
		}
	}
	chain := build("a chain of 30,000", 30_000, chained(update))
	chain.parallel = 1
	epochs, gaps := build("1,000 epochs", 40, chained(update)), Typical(10_000)
	epochs.epochs, gaps.Name, gaps.gaps = 1000, "10,000 gaps", 10_000
	inFlight := build("10,000 in flight", 10_000, func(int, *resource) {})
	inFlight.parallel = 10_000
	return []Workload{
		Typical(40), Typical(30_000), chain, epochs, gaps, inFlight,
		build("all need one", 30_000, func(i int, r *resource) {
			r.needs = []int{firstOwn}
			if i == firstOwn {
				r.needs, r.action = nil, replace
			}
		}),
		build("one needs all", 30_000, func(i int, r *resource) {
			for other := firstOwn; i == 30_000-1 && other < i; other++ {
				r.needs = append(r.needs, other)
			}
		}),
		build("a destroy", 30_000, func(i int, r *resource) {
			chained(remove)(i, r)
			if i > firstOwn+1 {
				r.needs = append(r.needs, firstOwn)
			}
		}),
		build("a refresh deletes half", 30_000, func(i int, r *resource) { chained(refresh+action(i%2))(i, r) }),
		build("a renamed parent of 10,000", 10_000, func(i int, r *resource) {
			r.action, r.parent = same, firstOwn
			if i == firstOwn {
				*r = resource{name: "group", typ: "shop:index:Group", component: true, action: rename}
			}
		}),
		build("7 MB resources", 12, func(_ int, r *resource) { r.padding = 7 << 20 }),
	}
}
