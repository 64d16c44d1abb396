// Peer is Pulumi's own replayer, fed by encoding/json: peer check|export|refresh BASE JOURNAL.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/backend"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack/snapshot"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

func main() {
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(mode, basePath, journalPath string) error {
	baseFile, baseErr := os.Open(basePath)
	journalFile, err := os.Open(journalPath)
	var base struct{ Deployment apitype.DeploymentV3 }
	if err = errors.Join(baseErr, err, json.NewDecoder(baseFile).Decode(&base)); err != nil {
		return err
	}
	replayer := backend.NewJournalReplayer(&base.Deployment)
	for entries := json.NewDecoder(bufio.NewReaderSize(journalFile, 1<<20)); entries.More(); {
		var entry apitype.JournalEntry
		if err := errors.Join(entries.Decode(&entry), replayer.Add(entry)); err != nil {
			return err
		}
	}
	state, err := refresh(replayer)
	switch {
	case err != nil || mode == "check":
		return err
	case mode == "export":
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "    ")
		return encoder.Encode(struct {
			Version    int                   `json:"version"`
			Deployment *apitype.DeploymentV3 `json:"deployment"`
		}{state.Version, state.Deployment})
	}
	times := make([]time.Duration, 9)
	for i := range times {
		started := time.Now()
		_, err = refresh(replayer)
		times[i] = time.Since(started)
	}
	slices.Sort(times)
	fmt.Println(times[len(times)/2])
	return err
}

// refresh is what a view built on the replayer pays for each update of the screen.
func refresh(replayer *backend.JournalReplayer) (apitype.TypedDeployment, error) {
	state, err := replayer.GenerateDeployment()
	if err == nil {
		err = snapshot.VerifyIntegrity(state.Deployment)
	}
	return state, err
}
