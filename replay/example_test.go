package replay_test

import (
	"fmt"
	"strings"

	"stacktail/journal"
	"stacktail/replay"
)

func Example() {
	const text = `
{"version":3,"deployment":{"resources":[{"urn":"urn:pulumi:dev::shop::s3:Bucket::uploads","type":"s3:Bucket"}]}}
{"version":1,"kind":0,"sequenceID":1,"operationID":1}
{"version":1,"kind":1,"sequenceID":2,"operationID":1,"removeOld":0,"state":{
  "urn":"urn:pulumi:dev::shop::s3:Bucket::media","type":"s3:Bucket","aliases":["urn:pulumi:dev::shop::s3:Bucket::uploads"]}}`
	var log journal.Log
	if err := new(journal.Decoder).Decode(strings.NewReader(text), log.Add); err != nil {
		fmt.Println(err)
	}
	log.Close()

	history := replay.New(&log)
	for _, at := range []replay.Position{history.Last(), 0} {
		for _, r := range history.At(at).Resources() {
			fmt.Printf("after entry %d: %s\n", history.Sequence(at), r.Instance.Node.Chain(at))
		}
	}
	// Output:
	// after entry 2: uploads → media
	// after entry 0: uploads
}
