package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A file is a line with its format's name and version, and then a line for each
// record: the CRC-32C of the JSON in eight hex digits, a space, and the JSON.
const (
	version      = "1"
	checksumSize = 8
	// recordStart follows each checksum, and JSON's escapes keep it out of all else.
	recordStart = ` {"kind":`
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type record struct {
	Kind string `json:"kind"`

	ID       int64     `json:"id,omitzero"`
	Window   int64     `json:"window,omitzero"`
	Settings []Setting `json:"settings,omitzero"`

	Committed int64      `json:"committed,omitzero"`
	Snapshots []Snapshot `json:"snapshots,omitzero"`
}

func checksum(body []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.Checksum(body, castagnoli)) }

func (r record) line() ([]byte, error) {
	body, err := json.Marshal(r)
	return fmt.Appendf(checksum(body), " %s\n", body), err
}

// readRecords returns the records of a file, and whether a torn one follows them.
func readRecords(path, format string) (records []record, torn bool, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, false, err
	}
	header, rest, complete := bytes.Cut(content, []byte("\n"))
	found, isFormat := strings.CutPrefix(string(header), format+" ")
	if !isFormat || !complete {
		return nil, false, fmt.Errorf("%s:1: the file does not start with %q", path, format+" "+version)
	}
	if found != version {
		return nil, false, fmt.Errorf("%s:1: the format version is %.20q, and this program reads version %s", path, found, version)
	}
	for line := range bytes.Lines(rest) {
		rest = rest[len(line):]
		next, intact := parseLine(line)
		if !intact {
			// A line that holds the start of a second record has lost its line break.
			if len(rest) == 0 && bytes.LastIndex(line, []byte(recordStart)) <= checksumSize {
				return records, true, nil
			}
			return nil, false, damaged(path, len(records), "its checksum does not match")
		}
		records = append(records, next)
	}
	return records, false, nil
}

func parseLine(line []byte) (r record, intact bool) {
	line, complete := bytes.CutSuffix(line, []byte("\n"))
	sum, body, _ := bytes.Cut(line, []byte(" "))
	intact = complete && bytes.Equal(sum, checksum(body)) && json.Unmarshal(body, &r) == nil
	return r, intact
}

func damaged(path string, index int, reason string) error {
	return fmt.Errorf("%s:%d: record %d is damaged: %s", path, index+2, index+1, reason)
}

// replaceFile writes a whole file, so that a crash leaves the old or the new one.
func replaceFile(path, format string, records []record) error {
	content := []byte(format + " " + version + "\n")
	for _, r := range records {
		line, err := r.line()
		if err != nil {
			return err
		}
		content = append(content, line...)
	}
	if err := writeSynced(path+".new", os.O_CREATE|os.O_TRUNC, content); err != nil {
		return err
	}
	if err := os.Rename(path+".new", path); err != nil {
		return err
	}
	return syncDirectory(filepath.Dir(path))
}

func writeSynced(path string, flags int, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a directory.
	}
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
