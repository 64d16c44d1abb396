package tofu

// A state names dependencies by block, so each instance of one block seems to
// depend on every instance of another. Past these sizes that is more noise than
// knowledge, and would take memory in proportion to the square of the stack.
const (
	fewInstances = 16
	mostPairs    = 100_000
)

// blockIndex finds the instances of a block.
type blockIndex struct {
	// instances is keyed by a block and by each instance of a module that they are in.
	instances map[blockIn][]string
	byKey     map[keyedBlockIn]string
}

type blockIn struct{ block, module string }

type keyedBlockIn struct {
	blockIn
	key string
}

// add lists an object under the block of knownAs, which is its address or another that it has had.
func (x *blockIndex) add(address, knownAs string) {
	block := blockOf(knownAs)
	for _, module := range modulesOf(knownAs) {
		at := blockIn{block, module}
		x.instances[at] = append(x.instances[at], address)
		if key := keyOf(knownAs); key != "" {
			x.byKey[keyedBlockIn{at, key}] = address
		}
	}
}

// resolve returns the instances of blocks that the object at an address depends on.
// Where the two are in the same module, only its own instance of that module counts.
func (x *blockIndex) resolve(address string, blocks []string) (found []string) {
	modules, ownBlock := modulesOf(address), blockOf(address)
	for _, block := range blocks {
		var at blockIn
		for i := len(modules) - 1; i >= 0 && len(x.instances[at]) == 0; i-- {
			at = blockIn{block, modules[i]}
		}
		instances, peers := x.instances[at], x.instances[blockIn{ownBlock, at.module}]
		twin, hasTwin := x.byKey[keyedBlockIn{at, keyOf(address)}]
		switch {
		case len(instances) > fewInstances && len(peers) > 1 && hasTwin:
			found = append(found, twin)
		case len(instances) <= fewInstances || len(instances)*len(peers) <= mostPairs:
			found = append(found, instances...)
		}
	}
	return found
}

// resolveDependencies gives each object's resource its dependencies as addresses.
// laterAddress maps the addresses that are about to move to where they go.
func resolveDependencies(objects []stateObject, laterAddress map[string]string) {
	index := blockIndex{instances: make(map[blockIn][]string, len(objects)), byKey: map[keyedBlockIn]string{}}
	for _, o := range objects {
		if o.resource.Delete {
			continue
		}
		address := o.resource.URN
		index.add(address, address)
		if later, moves := laterAddress[address]; moves && blockOf(later) != blockOf(address) {
			index.add(address, later)
		}
	}
	for _, o := range objects {
		if len(o.blocks) > 0 {
			o.resource.Dependencies = index.resolve(o.resource.URN, o.blocks)
		}
	}
}
