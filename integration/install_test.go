//go:build integration

package integration

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const modulePath = "github.com/fsmaudit/fsmaudit"

func fileURL(path string) string { return "file://" + filepath.ToSlash(path) }

// TestInstall installs both binaries as a user would, with no network: the
// requirements come from the module cache, served as a proxy.
func TestInstall(t *testing.T) {
	source := shell{t: t, dir: checkout(t)}
	source.must("go", "mod", "download")
	requirements := fileURL(filepath.Join(strings.TrimSpace(string(source.must("go", "env", "GOMODCACHE"))), "cache", "download"))
	// -trimpath lets the build cache serve these throwaway folders.
	offline := []string{"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOSUMDB=off", "CGO_ENABLED=0"}

	t.Run("module zip", func(t *testing.T) {
		const version = "v0.1.0"
		installAndRun(t, version, append(offline, "GOPROXY="+fileURL(proxyOf(t, version))+","+requirements))
	})
	t.Run("git URL", func(t *testing.T) {
		const version = "v0.2.0"
		installAndRun(t, version, append(offline, "GOPROXY="+requirements, "GONOPROXY="+modulePath, "GIT_ALLOW_PROTOCOL=file",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+fileURL(repositoryOf(t, version))+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath))
	})
}

// proxyOf returns a module proxy folder that serves the checkout.
func proxyOf(t *testing.T, version string) string {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, checkout(t)); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	dir := filepath.Join(proxy, modulePath, "@v")
	goMod, err := os.ReadFile("../go.mod")
	err = errors.Join(err, os.MkdirAll(dir, 0o700))
	for name, content := range map[string][]byte{
		"list":            []byte(version + "\n"),
		version + ".info": []byte(`{"Version": "` + version + `"}`),
		version + ".mod":  goMod,
		version + ".zip":  archive.Bytes(),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return proxy
}

// repositoryOf returns a new git repository with the checkout's files under a tag.
func repositoryOf(t *testing.T, tag string) string {
	repository := t.TempDir()
	git := shell{t, checkout(t), []string{
		"GIT_DIR=" + repository, "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	git.must("git", "init", "--quiet", "--bare")
	git.must("git", "--work-tree=.", "add", "--all")
	git.must("git", "--work-tree=.", "commit", "--quiet", "--message=release")
	git.must("git", "tag", tag)
	return repository
}

func installAndRun(t *testing.T, version string, env []string) {
	bin := t.TempDir()
	shell{t, t.TempDir(), append(env, "GOBIN="+bin)}.must("go", "install", modulePath+"/cmd/fsmaudit@"+version, modulePath+"/cmd/fsmvet@"+version)

	user := shell{t: t, dir: copyOfCorpus(t)}
	fsmaudit := filepath.Join(bin, "fsmaudit")
	for want, got := range map[string][]byte{
		version:                          user.must(fsmaudit, "--version"),
		`"style": "statemachinefactory"`: user.must(fsmaudit, "audit", "--format", "json"),
		"(bitsetalias)":                  user.run([]int{1}, fsmaudit, "check"),
		"<svg":                           user.must(fsmaudit, "report", "-o", "-"),
		`"doubleschedule"`:               user.must("go", "vet", "-vettool="+filepath.Join(bin, "fsmvet"), "-json", "./go/lint/doubleschedule"),
	} {
		if !bytes.Contains(got, []byte(want)) {
			t.Errorf("no %s in:\n%.2000s", want, got)
		}
	}
}

func TestCrossCompile(t *testing.T) {
	for _, target := range []struct{ system, architecture, suffix, magic string }{
		{"darwin", "arm64", "", "\xcf\xfa\xed\xfe"},
		{"windows", "amd64", ".exe", "MZ"},
	} {
		bin := t.TempDir()
		shell{t, checkout(t), []string{"GOOS=" + target.system, "GOARCH=" + target.architecture, "CGO_ENABLED=0"}}.must("go", "build", "-o", bin, "./...")
		for _, name := range []string{"fsmaudit", "fsmvet"} {
			if binary, err := os.ReadFile(filepath.Join(bin, name+target.suffix)); err != nil || !bytes.HasPrefix(binary, []byte(target.magic)) {
				t.Errorf("%s is no binary for %s (%v)", name, target.system, err)
			}
		}
	}
}
