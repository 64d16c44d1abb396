package pulumi

import "stacktail/journal/entry"

// Sharing says what a shared copy keeps of events, journal entries and states.
func (Engine) Sharing() *entry.Sharing {
	members := entry.Treatments(map[entry.Treatment]string{
		entry.Kept: `sequence timestamp arrived clockStepped
			preludeEvent cancelEvent summaryEvent resourcePreEvent resOutputsEvent resOpFailedEvent diagnosticEvent
			stdoutEvent policyEvent policyRemediationEvent errorEvent progressEvent
			isPreview result durationSeconds maybeCorrupt planning status steps awaited
			metadata op old new keys diffs logical
			severity ephemeral resourceUrn policyName policyPackName enforcementLevel

			urn type parent custom delete external protect taint pendingReplacement retainOnDelete
			refreshBeforeUpdate dependencies aliases deletedWith replaceWith viewOf created modified
			version features deployment manifest time magic resources pending_operations resource
			stacktailChange gone settled unchanged

			kind sequenceID operationID operation state isRefresh removeOld removeNew deleteOld deleteNew
			pendingReplacementOld pendingReplacementNew newSnapshot layout baseIndex stateIndex states
			baseStatePatches newStatePatches index`,
		entry.KeptWhole:         "propertyDependencies detailedDiff resourceChanges",
		entry.Masked:            "message initErrors",
		entry.Properties:        "inputs outputs",
		entry.Identifier:        "id",
		entry.ProviderReference: "provider",
	})
	return &entry.Sharing{Members: members, KindSuffix: "Event", Owner: "urn", Uncoloured: uncoloured}
}
