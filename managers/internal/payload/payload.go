// Package payload reads the settings of a manager: key=value entries with
// semicolons between them.
package payload

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Settings holds the value of each known key that a payload sets.
type Settings map[string]string

// Parse returns the settings for the known keys, and the other keys in order.
// Space around keys and values is dropped, and of two entries the later holds.
func Parse(payload []byte, known ...string) (settings Settings, unknown []string, err error) {
	if !utf8.Valid(payload) {
		return nil, nil, errors.New("the payload is not UTF-8")
	}
	settings = Settings{}
	for entry := range strings.SplitSeq(string(payload), ";") {
		key, value, _ := strings.Cut(entry, "=")
		key = strings.TrimSpace(key)
		match := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
		switch {
		case match >= 0 && known[match] != key:
			return nil, nil, fmt.Errorf("the setting %q is spelled %s", key, known[match])
		case match >= 0:
			settings[key] = strings.TrimSpace(value)
		case strings.TrimSpace(entry) != "":
			unknown = append(unknown, key)
		}
	}
	return settings, unknown, nil
}

// Bool returns a setting that is true or false, and false by default.
func (s Settings) Bool(key string) (bool, error) {
	text, found := s[key]
	if found && text != "true" && text != "false" {
		return false, fmt.Errorf("%s is %q, want true or false", key, text)
	}
	return text == "true", nil
}

// Int returns a setting that is an integer from lowest to highest.
func (s Settings) Int(key string, fallback, lowest, highest int64) (int64, error) {
	text, found := s[key]
	if !found {
		return fallback, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < lowest || value > highest {
		return 0, fmt.Errorf("%s is %q, want an integer from %d to %d", key, text, lowest, highest)
	}
	return value, nil
}

// Fraction returns a setting that is a number from 0 to 1.
func (s Settings) Fraction(key string, fallback float32) (float32, error) {
	text, found := s[key]
	if !found {
		return fallback, nil
	}
	value, err := strconv.ParseFloat(text, 32)
	if inRange := value >= 0 && value <= 1; err != nil || !inRange {
		return 0, fmt.Errorf("%s is %q, want a number from 0 to 1", key, text)
	}
	return float32(value), nil
}
