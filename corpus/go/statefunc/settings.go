// Package settings is a sample of the statefunc style: each state is a
// function that returns the next one.
package settings

import "strings"

type stateFn func(*scanner) stateFn

type scanner struct {
	rest, section, key string
	values             map[string]string
}

// Parse reads lines of the forms "[section]", "key=value" and "# comment".
func Parse(text string) map[string]string {
	s := &scanner{rest: text, values: map[string]string{}}
	for state := scanLine; state != nil; {
		state = state(s)
	}
	return s.values
}

func scanLine(s *scanner) stateFn {
	if s.rest = strings.TrimSpace(s.rest); s.rest == "" {
		return nil
	}
	switch s.rest[0] {
	case '#':
		return skipLine
	case '[':
		return scanSection
	}
	return scanKey
}

func skipLine(s *scanner) stateFn {
	s.upTo("\n")
	return scanLine
}

func scanSection(s *scanner) stateFn {
	s.section = strings.TrimPrefix(s.upTo("]"), "[") + "."
	return skipLine
}

func scanKey(s *scanner) stateFn {
	s.key = s.upTo("=")
	return scanValue
}

func scanValue(s *scanner) stateFn {
	s.values[s.section+s.key] = s.upTo("\n")
	return scanLine
}

func (s *scanner) upTo(end string) string {
	var text string
	text, s.rest, _ = strings.Cut(s.rest, end)
	return strings.TrimSpace(text)
}
