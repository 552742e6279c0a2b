package reports

import (
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// schemaVersion changes only when a key is removed or changes its meaning.
const schemaVersion = 1

// JSON writes doc as one object. An empty list is [], never null.
func JSON(w io.Writer, doc Document) error {
	return writeJSON(w, jsonDocument{
		Schema:   schemaVersion,
		Machines: each(doc.Machines, machineJSON),
		RuleSets: each(doc.RuleSets, func(s fsm.RuleSet) jsonRuleSet {
			return jsonRuleSet{s.Name, s.Package, placeJSON(s.Pos), orEmpty(s.Rules)}
		}),
		Findings: each(doc.Findings, findingJSON),
		Errors:   each(doc.Errors, problemJSON),
	})
}

type jsonDocument struct {
	Schema   int           `json:"schema"`
	Machines []jsonMachine `json:"machines"`
	RuleSets []jsonRuleSet `json:"rule_sets"`
	Findings []jsonFinding `json:"findings"`
	Errors   []jsonMessage `json:"errors"`
}

type jsonPlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonRuleSet struct {
	Name    string `json:"name"`
	Package string `json:"package"`
	jsonPlace
	Rules []string `json:"rules"`
}

type jsonFinding struct {
	Check string `json:"check"`
	jsonPlace
	Column  int           `json:"column"`
	Message string        `json:"message"`
	Symbol  string        `json:"symbol,omitempty"`
	Related []jsonMessage `json:"related"`
}

type jsonMessage struct {
	jsonPlace
	Message string `json:"message"`
}

func placeJSON(p fsm.Position) jsonPlace { return jsonPlace{filepath.ToSlash(p.File), p.Line} }

func problemJSON(p Problem) jsonMessage { return jsonMessage{placeJSON(p.Pos), p.Message} }

func findingJSON(f Finding) jsonFinding {
	related := each(f.Related, func(r Related) jsonMessage { return jsonMessage{placeJSON(r.Pos), r.Message} })
	return jsonFinding{f.Check, placeJSON(f.Pos), f.Pos.Column, f.Message, f.Symbol, related}
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// each converts items one by one. Its result is never nil.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
