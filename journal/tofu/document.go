package tofu

import (
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/parallel"
)

// stateVersion is the version of the state file that is understood.
const stateVersion = 4

// document is a state file, or a state or a plan from `show -json`. Which it is shows only at its end.
type document struct {
	state           stateContents
	changes, drifts []*change
	// declarations are those of the root module's variables.
	declarations []byte
	isPlan       bool
}

func (r *reader) Document(member string, _ byte) entry.Document {
	// The first of these come first as the tools write them, and the others once the members have been sorted.
	members := []string{"format_version", "terraform_version", "configuration", "lineage", "planned_values", "encrypted_data"}
	if !slices.Contains(members, member) {
		return nil
	}
	return &document{state: stateContents{reader: r}}
}

func (d *document) Member(name string, stream entry.Stream) (consumed bool, err error) {
	switch name {
	case "resources":
		return true, d.state.readList(stream, (*reader).decodeBlock)
	case "values":
		return true, d.state.readValues(stream)
	case "prior_state":
		err = onlyMember(stream, "values", func() error { return d.state.readValues(stream) })
	case "resource_changes":
		d.changes, err = d.readChanges(stream, (*reader).decodeChange)
	case "resource_drift":
		d.drifts, err = d.readChanges(stream, (*reader).decodeDrift)
	case "configuration":
		err = onlyMember(stream, "root_module", func() error {
			return onlyMember(stream, "variables", func() error {
				declarations, err := stream.Value()
				d.declarations = slices.Clone(declarations)
				return err
			})
		})
	case "planned_values":
		err = stream.Skip()
	default:
		return false, nil
	}
	d.isPlan = true
	return true, err
}

// onlyMember reads one member of the next object, and skips the others.
func onlyMember(stream entry.Stream, wanted string, read func() error) error {
	return stream.Members(func(name string) error {
		if name == wanted {
			return read()
		}
		return stream.Skip()
	})
}

func (d *document) readChanges(
	stream entry.Stream,
	decode func(*reader, []byte) (decodedChange, error),
) (changes []*change, err error) {
	newDecoder := func() func([]byte) (decodedChange, error) {
		r := d.state.reader.shared.newReader()
		return func(text []byte) (decodedChange, error) { return decode(r, text) }
	}
	err = parallel.DecodeElements(stream, newDecoder, func(one decodedChange) {
		changes, d.state.secrets = append(changes, one.change), append(d.state.secrets, one.secrets...)
		d.state.provider = preferTelling(d.state.provider, one.provider)
	})
	return changes, err
}

func (d *document) Finish(others object.Object) (entry.Record, error) {
	var version int
	_ = json.Unmarshal(others.Get("version"), &version) // Only a state file has one.
	hasToolVersion := others.Get("terraform_version") != nil
	switch {
	case others.Get("encrypted_data") != nil:
		return entry.CannotUse("it is an encrypted OpenTofu state; " +
			"`tofu show -json` prints it in a form that stacktail reads"), nil
	case hasToolVersion && version != 0 && version != stateVersion:
		return entry.CannotUse(fmt.Sprintf("it is a Terraform state of version %d, and stacktail reads version %d; "+
			"`terraform show -json` prints it in a form that stacktail reads", version, stateVersion)), nil
	case !hasToolVersion && (others.Get("format_version") == nil || len(others) > 1):
		return nil, entry.ErrUnrecognised // An empty state is shown as nothing but its format's version.
	}
	secrets := slices.Concat(d.state.secrets, sensitiveOutputs(others.Get("outputs")),
		sensitiveOutputs(others.Get("output_changes")), sensitiveVariables(others.Get("variables"), d.declarations))
	return entry.InOrder(func(emit func(entry.Record)) {
		emit(&entry.Sensitive{Secrets: secrets})
		d.translate(others, emit)
	}), nil
}

func (d *document) translate(others object.Object, emit func(entry.Record)) {
	t := &d.state.reader.shared.translator
	objection := t.chronology.objection(others)
	if objection != nil && objection.Kind == entry.Unusable {
		emit(objection)
		return
	}
	t.begin(emit, d.engine(others))
	if d.isPlan {
		if address := t.contradiction(d.changes, d.drifts); address != "" {
			objection, t.hasFreshState = differsAt(notFromState, address), false // Its own prior state serves.
		}
		p := newPlan(d.changes, d.drifts, d.state.objects)
		p.outputs = parseOutputChanges(others.Get("output_changes"))
		t.takePlan(p, d.state.objects, string(others.Get("errored")) == "true")
	} else {
		if objection == nil && t.lacksAllThatWasMade(d.state.objects) {
			objection = mismatch(notAfterRun)
		}
		if objection == nil && t.sharesNothingWithRun(d.state.objects) {
			objection = mismatch(notAfterPlan)
		}
		t.takeState(d.state.objects)
	}
	// A recording is whole in itself, whatever comes before it.
	if objection != nil && others.Get(engineMember) == nil {
		emit(objection)
	}
}

// engine tells the two tools apart, which no field does. It is nil if nothing shows.
func (d *document) engine(others object.Object) *Engine {
	switch recorded := string(others.Get(engineMember)); {
	case recorded == `"`+OpenTofu.terms.ID+`"`, recorded == "" && strings.Contains(d.state.provider, "opentofu"):
		return OpenTofu
	case recorded != "", strings.Contains(d.state.provider, "registry.terraform"), others.Get("applyable") != nil:
		return Terraform
	case d.isPlan:
		// Terraform has said whether a plan can be applied since 1.8, and there is no OpenTofu before 1.6.
		var major, minor int
		if _, err := fmt.Sscanf(string(others.Get("terraform_version")), `"%d.%d`, &major, &minor); err == nil && minor >= 8 {
			return OpenTofu
		}
	}
	return nil
}

// preferTelling returns the address of a provider that comes from a registry, as the built-in one does not.
func preferTelling(provider, other string) string {
	if strings.Contains(provider, "registry.") {
		return provider
	}
	return other
}
