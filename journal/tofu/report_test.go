package tofu_test

import "testing"

func TestAnUnrelatedWarningIsNotTheOutputOfAFailure(t *testing.T) {
	const warning = `{"@level":"warn","@module":"tofu.ui","type":"diagnostic",` +
		`"diagnostic":{"severity":"warning","summary":"Check block assertion failed"}}` + "\n"
	run := stream("apply_complete terraform_data.a create 1") + warning + blockError("Resource postcondition failed")
	holds(t, told(t, run), "Check block assertion failed", "not Its output ended with")
}

func TestADestroyIsCalledSo(t *testing.T) {
	holds(t, told(t, stream("apply_complete terraform_data.a delete\nsummary destroy")), "`destroy` succeeded")
}

func TestAReportNamesAFileThatAddsNothing(t *testing.T) {
	holds(t, told(t, stateOf("a=1"), stateOf("a=1"), stream("summary apply")), "**unused-input**")
}
