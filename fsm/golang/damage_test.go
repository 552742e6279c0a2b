package golang_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var damageRounds = flag.Int("damage", 25, "how often to damage each sample")

var tokenPattern = regexp.MustCompile(`\w+|"[^"\n]*"|\S`)

// TestDamagedCode deletes and swaps tokens of the samples. Whatever then comes
// out must be a well-formed machine, and must come without a panic.
func TestDamagedCode(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			for round := range *damageRounds {
				files := slices.Clone(archive.Files)
				for i := range files {
					if strings.HasSuffix(files[i].Name, ".go") {
						files[i].Data = damage(random, files[i].Data)
					}
				}
				for _, machine := range extract(t, files, round%2 == 0).machines {
					if machine.Name == "" || machine.Pos.Line == 0 || slices.Contains(machine.States(), "") {
						t.Fatalf("malformed machine %+v from\n%s", machine, txtar.Format(&txtar.Archive{Files: files}))
					}
				}
			}
		})
	}
}

func damage(random *rand.Rand, source []byte) []byte {
	for range 4 {
		tokens := tokenPattern.FindAllIndex(source, -1)
		if len(tokens) < 20 {
			break
		}
		pick := func() []int { return tokens[10+random.IntN(len(tokens)-10)] }
		victim, other := pick(), pick()
		replacement := source[other[0]:other[1]]
		if random.IntN(4) == 0 {
			replacement = nil
		}
		source = bytes.Join([][]byte{source[:victim[0]], replacement, source[victim[1]:]}, nil)
	}
	return source
}
