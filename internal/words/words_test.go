package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for identifier, want := range map[string]string{
		"newFSMState": "new FSM State", "JOB_STATE_NEW": "JOB STATE NEW", "statesV2": "states V2", "größeÄnderung": "größe Änderung", "_": "",
	} {
		if got := strings.Join(Split(identifier), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestLower(t *testing.T) {
	for identifier, want := range map[string]string{
		"":                 "",
		"_":                "",
		"ok":               "ok",
		"numOK":            "num ok",
		"maxHTTPRetries_2": "max http retries",
		"TASK_FAILED":      "task failed",
		"größeÄndern":      "größe ändern",
	} {
		if got := Lower(identifier); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Lower(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestSetMatchesWholeWords(t *testing.T) {
	set := NewSet("state status new")
	for identifier, want := range map[string]bool{"jobStates": true, "Statuses": true, "state2": true, "statement": false, "estate": false} {
		if got := set.In(identifier); got != want {
			t.Errorf("In(%q) = %t", identifier, got)
		}
	}
	if got := set.Trim("newTaskStateLogState"); got != "TaskStateLog" {
		t.Errorf("Trim = %q", got)
	}
}
