// Package cloud is a stand-in for Pulumi Cloud on loopback, with one stack.
//
// The real CLI logs in to it, deploys to it and reads from it. Its replies follow
// the service's OpenAPI description and the CLI's source, not the service itself.
package cloud

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// The tokens that it accepts. Only the requests that bear ReaderToken are noted, and made to fail.
const (
	DeployerToken = "deployer-token"
	ReaderToken   = "reader-token"
)

// Organization owns the stack.
const Organization = "acme"

// Fault is a way in which a request for events goes wrong.
type Fault uint8

// The faults.
const (
	Throttled Fault = iota + 1
	// Dropped cuts the connection in the middle of the reply.
	Dropped
	EmptyPage
	// RepeatedPage gives the reply before it again.
	RepeatedPage
)

// Service is safe for concurrent use.
type Service struct {
	*httptest.Server

	mu       sync.Mutex
	pageSize int
	faults   []Fault
	refusal  int
	read     []string
	lastPage page

	stack *stack
	// runs holds the updates and the previews, oldest first.
	runs []*run
}

// Start returns a service that gives at most pageSize events at a time. Close it after use.
func Start(pageSize int) *Service {
	s := &Service{pageSize: pageSize}
	routes := http.NewServeMux()
	paths := map[string]map[string]operation{}
	for pattern, handle := range s.handlers() {
		routes.HandleFunc(pattern, handle)
		method, path, _ := strings.Cut(pattern, " ")
		if paths[path] == nil {
			paths[path] = map[string]operation{}
		}
		paths[path][strings.ToLower(method)] = operation{pattern}
	}
	routes.HandleFunc("GET /api/openapi/pulumi-spec.json", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"openapi": "3.0.3", "info": object{"title": "stand-in", "version": "1"}, "paths": paths,
			"components": object{"schemas": object{}}})
	})
	s.Server = httptest.NewServer(s.guard(routes))
	return s
}

// operation is as much of an OpenAPI operation as `pulumi api` needs.
type operation struct {
	ID string `json:"operationId"`
}

type object = map[string]any

// guard takes one request at a time.
func (s *Service) guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if isReader(r) {
			s.read = append(s.read, r.Method+" "+r.URL.Path)
		}
		if isReader(r) && s.refusal != 0 {
			refuse(w, s.refusal)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func isReader(r *http.Request) bool { return r.Header.Get("Authorization") == "token "+ReaderToken }

// Fail makes the reader's next requests for events go wrong, one for each fault. 0 lets one pass.
func (s *Service) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// FaultsLeft is the number of faults that no request has met yet.
func (s *Service) FaultsLeft() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.faults)
}

// Refuse answers all of the reader's requests with an HTTP status, until it is called with 0.
func (s *Service) Refuse(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = status
}

// Requests lists the method and the path of each of the reader's requests.
func (s *Service) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.read)
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

func refuse(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	reply(w, object{"code": status, "message": http.StatusText(status)})
}

// decode reads a request's body, and refuses the request if it cannot.
func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	var body io.Reader = r.Body
	var err error
	if r.Header.Get("Content-Encoding") == "gzip" {
		body, err = gzip.NewReader(body)
	}
	if err != nil || json.NewDecoder(body).Decode(into) != nil {
		refuse(w, http.StatusBadRequest)
		return false
	}
	return true
}
