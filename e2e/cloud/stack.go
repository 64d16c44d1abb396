package cloud

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

type stack struct {
	OrgName          string `json:"orgName"`
	ProjectName      string `json:"projectName"`
	StackName        string `json:"stackName"`
	ActiveUpdate     string `json:"activeUpdate"`
	CurrentOperation object `json:"currentOperation,omitempty"`
	Version          int    `json:"version"`
}

// run is an update, or a preview with the version of the update that would follow it.
type run struct {
	UpdateID string `json:"updateID"`
	Version  int    `json:"version"`
	Info     struct {
		Kind        string            `json:"kind"`
		Result      string            `json:"result"`
		StartTime   int64             `json:"startTime"`
		EndTime     int64             `json:"endTime"`
		Environment map[string]string `json:"environment"`
	} `json:"info"`

	isPreview bool
	events    []map[string]json.RawMessage
	state     export
}

type export struct {
	Version    int             `json:"version"`
	Features   []string        `json:"features,omitempty"`
	Deployment json.RawMessage `json:"deployment"`
}

type page struct {
	Events            []map[string]json.RawMessage `json:"events"`
	ContinuationToken *string                      `json:"continuationToken"`
}

const inProgress = "in-progress"

func (s *Service) handlers() map[string]http.HandlerFunc {
	const project = "/api/stacks/{orgName}/{projectName}"
	const stack = project + "/{stackName}"
	const run = stack + "/{kind}/{updateID}"
	user := object{"githubLogin": Organization, "organizations": []object{{"githubLogin": Organization}}}
	return map[string]http.HandlerFunc{
		"GET /api/user":                                func(w http.ResponseWriter, _ *http.Request) { reply(w, user) },
		"POST " + project:                              s.createStack,
		"GET " + stack:                                 s.getStack,
		"DELETE " + stack:                              func(http.ResponseWriter, *http.Request) { s.stack = nil },
		"GET " + stack + "/export":                     s.export,
		"GET " + stack + "/export/{version}":           s.export,
		"GET " + stack + "/updates/{version}":          s.getUpdate,
		"GET " + stack + "/updates/{version}/previews": s.getPreviews,
		"GET " + stack + "/update/{updateID}/events":   s.onRun(s.getEvents),
		"POST " + stack + "/{kind}":                    s.createRun,
		"POST " + run:                                  s.onRun(s.startRun),
		"POST " + run + "/events/batch":                s.onRun(addEvents),
		"PATCH " + run + "/checkpoint":                 s.onRun(saveState),
		"POST " + run + "/complete":                    s.onRun(s.completeRun),
	}
}

func (s *Service) createStack(w http.ResponseWriter, r *http.Request) {
	created := &stack{OrgName: r.PathValue("orgName"), ProjectName: r.PathValue("projectName")}
	if decode(w, r, created) {
		s.stack = created
		reply(w, object{})
	}
}

func (s *Service) getStack(w http.ResponseWriter, r *http.Request) {
	if s.stack == nil || s.stack.StackName != r.PathValue("stackName") {
		refuse(w, http.StatusNotFound)
		return
	}
	reply(w, s.stack)
}

// update takes a version, or anything else for the latest. It returns nil if there is none.
func (s *Service) update(version string) *run {
	number, err := strconv.Atoi(version)
	for _, u := range slices.Backward(s.runs) {
		if !u.isPreview && u.Version > 0 && (err != nil || u.Version == number) {
			return u
		}
	}
	return nil
}

func (s *Service) latestState() export {
	if u := s.update("latest"); u != nil {
		return u.state
	}
	return export{Version: 3, Deployment: json.RawMessage("{}")}
}

func (s *Service) export(w http.ResponseWriter, r *http.Request) {
	switch version := r.PathValue("version"); {
	case version == "":
		reply(w, s.latestState())
	case s.update(version) == nil:
		refuse(w, http.StatusNotFound)
	default:
		reply(w, s.update(version).state)
	}
}

func (s *Service) getUpdate(w http.ResponseWriter, r *http.Request) {
	if u := s.update(r.PathValue("version")); u != nil {
		reply(w, u)
	} else {
		refuse(w, http.StatusNotFound)
	}
}

// getPreviews takes the latest previews to be those since the latest update.
func (s *Service) getPreviews(w http.ResponseWriter, r *http.Request) {
	version, err := strconv.Atoi(r.PathValue("version"))
	if err != nil {
		version = s.stack.Version + 1
	}
	previews := slices.DeleteFunc(slices.Clone(s.runs), func(p *run) bool { return !p.isPreview || p.Version != version })
	if r.FormValue("asc") == "false" {
		slices.Reverse(previews)
	}
	reply(w, object{"updates": previews})
}

func (s *Service) createRun(w http.ResponseWriter, r *http.Request) {
	kind := r.PathValue("kind")
	var request struct {
		Options  struct{ DryRun bool }
		Metadata struct{ Environment map[string]string }
	}
	if !slices.Contains([]string{"update", "preview", "refresh", "destroy"}, kind) {
		refuse(w, http.StatusNotFound)
	} else if decode(w, r, &request) {
		created := &run{UpdateID: fmt.Sprint("run-", len(s.runs)+1), state: s.latestState()}
		created.isPreview = request.Options.DryRun || kind == "preview"
		created.Info.Kind, created.Info.Environment = kind, request.Metadata.Environment
		s.runs = append(s.runs, created)
		reply(w, object{"updateID": created.UpdateID})
	}
}

func (s *Service) onRun(handle func(http.ResponseWriter, *http.Request, *run)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(s.runs, func(u *run) bool { return u.UpdateID == r.PathValue("updateID") }); i >= 0 {
			handle(w, r, s.runs[i])
		} else {
			refuse(w, http.StatusNotFound)
		}
	}
}

// startRun offers no journal, so the CLI sends whole states.
func (s *Service) startRun(w http.ResponseWriter, _ *http.Request, u *run) {
	u.Version, u.Info.Result, u.Info.StartTime = s.stack.Version+1, inProgress, time.Now().Unix()
	if !u.isPreview {
		s.stack.Version, s.stack.ActiveUpdate = u.Version, u.UpdateID
		s.stack.CurrentOperation = object{"kind": u.Info.Kind, "author": Organization, "started": u.Info.StartTime}
	}
	reply(w, object{"version": u.Version, "token": "lease", "tokenExpiration": time.Now().Add(time.Hour).Unix()})
}

func addEvents(w http.ResponseWriter, r *http.Request, u *run) {
	var batch page
	if decode(w, r, &batch) {
		for _, event := range batch.Events {
			delete(event, "sequence")
		}
		u.events = append(u.events, batch.Events...)
	}
}

func saveState(w http.ResponseWriter, r *http.Request, u *run) {
	var saved export
	if decode(w, r, &saved) {
		u.state = saved
	}
}

func (s *Service) completeRun(w http.ResponseWriter, r *http.Request, u *run) {
	var request struct{ Status string }
	if decode(w, r, &request) {
		u.Info.Result, u.Info.EndTime = request.Status, time.Now().Unix()
		s.stack.CurrentOperation = nil
	}
}

func (s *Service) getEvents(w http.ResponseWriter, r *http.Request, u *run) {
	from, _ := strconv.Atoi(r.FormValue("continuationToken")) // The first page has none.
	from = min(from, len(u.events))
	to := min(from+s.pageSize, len(u.events))
	next := page{Events: u.events[from:to]}
	if to < len(u.events) || u.Info.Result == inProgress {
		next.ContinuationToken = new(strconv.Itoa(to))
	}
	var fault Fault
	if len(s.faults) > 0 {
		fault, s.faults = s.faults[0], s.faults[1:]
	}
	switch fault {
	case Throttled:
		refuse(w, http.StatusTooManyRequests)
	case Dropped:
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write([]byte(`{"events":[`)) // The server closes a connection whose reply falls short.
	case EmptyPage:
		reply(w, page{ContinuationToken: new(strconv.Itoa(from))})
	case RepeatedPage:
		reply(w, s.lastPage)
	default:
		s.lastPage = next
		reply(w, next)
	}
}
