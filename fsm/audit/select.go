package audit

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fsmaudit/fsmaudit/fsm"
)

// Select returns the report whose ID is name, or else the only one whose
// machine has that name, alone or qualified by its package. The error lists
// the choices.
func Select(reports []*Report, name string) (*Report, error) {
	var named []*Report
	for _, r := range reports {
		if r.ID == name {
			return r, nil
		}
		if m := r.Machine; m.Name == name || m.Package+"."+m.Name == name {
			named = append(named, r)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return nil, fmt.Errorf("%d machines are named %q; choose one of:%s", len(named), name, choices(named))
	case len(reports) == 0:
		return nil, fmt.Errorf("no machine is named %q: no machine was found", name)
	}
	return nil, fmt.Errorf("no machine is named %q; choose one of:%s", name, choices(reports))
}

func choices(reports []*Report) string {
	var list strings.Builder
	for _, r := range reports {
		fmt.Fprintf(&list, "\n  %s (%s)", quoteIfOdd(r.ID), quoteIfOdd(r.Machine.Pos.String()))
	}
	return list.String()
}

func quoteIfOdd(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}

// identify gives each machine an ID of its own. No ID holds a line number, so
// that IDs, and the files named after them, survive edits.
func identify(machines []*fsm.Machine) []string {
	type place struct{ name, word string }
	namesakes, holders := map[string]int{}, map[place]int{}
	for _, m := range machines {
		namesakes[m.Name]++
		for _, word := range qualifiers(m) {
			holders[place{m.Name, word}]++
		}
	}
	ids := make([]string, len(machines))
	taken, ordinal := map[string]bool{}, map[string]int{}
	free := func(id string) bool { return !taken[id] && namesakes[id] == 0 }
	for i, m := range machines {
		if namesakes[m.Name] == 1 {
			ids[i] = m.Name
			continue
		}
		for _, word := range qualifiers(m) {
			if id := m.Name + "@" + word; holders[place{m.Name, word}] == 1 && free(id) {
				ids[i] = id
				break
			}
		}
		for ids[i] == "" {
			ordinal[m.Name]++
			if id := m.Name + "@" + strconv.Itoa(ordinal[m.Name]); free(id) {
				ids[i] = id
			}
		}
		taken[ids[i]] = true
	}
	return ids
}

// qualifiers are the words that say where a machine is, the most telling first.
func qualifiers(m *fsm.Machine) []string {
	folder, file := path.Split(filepath.ToSlash(m.Pos.File))
	words := append(innermostFirst(m.Package), strings.TrimSuffix(file, path.Ext(file)))
	words = append(words, innermostFirst(folder)...)
	return slices.DeleteFunc(distinct(words), func(word string) bool { return word == "" })
}

func innermostFirst(name string) []string {
	separator := "."
	if strings.Contains(name, "/") {
		separator = "/"
	}
	words := strings.Split(name, separator)
	slices.Reverse(words)
	return slices.DeleteFunc(words, func(word string) bool { return word == "." || word == ".." })
}
