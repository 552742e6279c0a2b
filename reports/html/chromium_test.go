//go:build unix

package html_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
)

// A browser is a headless Chromium with one page, driven by its DevTools protocol over a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	messages *bufio.Reader
	session  string
	lastID   int
	events   []message
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  json.RawMessage
}

type object = map[string]any

// findBrowser takes the program that FSMAUDIT_BROWSER names, or else one on PATH.
func findBrowser(t *testing.T) string {
	if program := os.Getenv("FSMAUDIT_BROWSER"); program != "" {
		return program
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	const advice = "no Chromium or Chrome on PATH; install one, or name it in FSMAUDIT_BROWSER"
	if os.Getenv("FSMAUDIT_REQUIRE_BROWSER") == "1" {
		t.Fatal(advice)
	}
	t.Skip(advice)
	return ""
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe(t *testing.T) (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close(); writer.Close() })
	return reader, writer
}

func startBrowser(t *testing.T, program string) *browser {
	profile := must(os.MkdirTemp("", "chromium"))
	t.Cleanup(func() { os.RemoveAll(profile) }) // not t.TempDir: a dying browser may still write
	command := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--window-size=1300,1000", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // Chromium will not start as root with it
	}
	theirInput, commands := pipe(t)
	messages, theirOutput := pipe(t)
	command.ExtraFiles = []*os.File{theirInput, theirOutput}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { syscall.Kill(-command.Process.Pid, syscall.SIGKILL); command.Wait() })
	theirOutput.Close()
	messages.SetReadDeadline(time.Now().Add(3 * time.Minute))

	b := &browser{t: t, commands: commands, messages: bufio.NewReader(messages)}
	var target struct{ TargetID, SessionID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &target)
	b.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}, &target)
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", nil, nil)
	}
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	return b
}

func (b *browser) call(method string, params object, result any) {
	b.t.Helper()
	b.lastID++
	request := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	must(b.commands.Write(append(must(json.Marshal(request)), 0)))
	for {
		var m message
		raw, err := b.messages.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(raw[:len(raw)-1], &m)
		}
		if err == nil && m.ID == b.lastID && m.Error == nil && result != nil {
			err = json.Unmarshal(m.Result, result)
		}
		switch {
		case err != nil || m.Error != nil:
			b.t.Fatalf("%s: %v %s", method, err, m.Error)
		case m.ID == b.lastID:
			return
		}
		b.events = append(b.events, m)
	}
}

// eval returns the value of a JavaScript expression as JSON. In it, $ is querySelector.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result struct{ Value json.RawMessage }
	}
	b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "includeCommandLineAPI": true}, &reply)
	return string(reply.Result.Value)
}

// expect waits for a JavaScript condition to hold.
func (b *browser) expect(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); b.eval("Boolean("+condition+")") != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nerrors: %s", condition, b.eventsOf(errorEvents...))
		}
	}
}

var errorEvents = []string{"Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded", "Page.javascriptDialogOpening"}

func (b *browser) eventsOf(methods ...string) (params []json.RawMessage) {
	for _, event := range b.events {
		if slices.Contains(methods, event.Method) {
			params = append(params, event.Params)
		}
	}
	return params
}

type point struct{ X, Y float64 }

// centreOf scrolls to an element, and returns its middle.
func (b *browser) centreOf(selector string) (centre point) {
	b.t.Helper()
	element := "$(" + string(must(json.Marshal(selector))) + ")"
	b.expect(element + "?.checkVisibility()")
	found := b.eval(element + `.scrollIntoView({block: "center"}), (r => ({X: r.x + r.width / 2, Y: r.y + r.height / 2}))(` + element + ".getBoundingClientRect())")
	if err := json.Unmarshal([]byte(found), &centre); err != nil {
		b.t.Fatal(err)
	}
	return centre
}

func (b *browser) mouse(action string, at point) {
	b.t.Helper()
	b.call("Input.dispatchMouseEvent", object{"type": action, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	centre := b.centreOf(selector)
	b.mouse("mousePressed", centre)
	b.mouse("mouseReleased", centre)
}

func (b *browser) press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key}, nil)
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key}, nil)
	}
}
