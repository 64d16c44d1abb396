// Package program describes what the test plugin deploys, and how its cloud behaves.
package program

import (
	"encoding/json"
	"os"
	"time"
)

// Variable holds the path of the program's file.
const Variable = "E2E_PROGRAM"

// Program is a list of resources, each after those that it refers to.
type Program struct {
	Resources []Resource
	// Outputs are the stack's, written as inputs are.
	Outputs map[string]string
}

// Resource is one resource. Its type is a component's unless it starts with "cloud:".
type Resource struct {
	Name, Type, Parent string
	// Inputs may be "@name" for the ID of another resource, or "!text" for a secret.
	Inputs     map[string]string
	FormerName string
	// ReplacedBy names the input whose change forces a replacement.
	ReplacedBy  string
	DeleteFirst bool

	// The rest is what the provider does when it creates, updates or deletes the resource.
	Delay time.Duration
	// Gate is a file that it waits for, after it has made one named Gate + ".reached" that holds its process ID.
	Gate string
	// AfterGate is how long it works on once the gate is open.
	AfterGate time.Duration
	// Statuses are spread over the delay.
	Statuses []string
	Error    string
	// CreateError fails only a create.
	CreateError string
	// Gone and Drift are what a refresh finds.
	Gone  bool
	Drift map[string]string
}

// Load reads the program that [Variable] names.
func Load() (p Program, err error) {
	text, err := os.ReadFile(os.Getenv(Variable))
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	return p, err
}

// Named returns the resource with a name, or nil.
func (p Program) Named(name string) *Resource {
	for i := range p.Resources {
		if p.Resources[i].Name == name {
			return &p.Resources[i]
		}
	}
	return nil
}
