package chrome

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// An attached Chrome may have another disk than ours. A hidden page of our own reads it, and the bytes come over the protocol.

const (
	pieceSize = 1 << 20
	pieceWait = 30 * time.Second
)

// withFile calls use with the file at that path of Chrome's disk, as an object of a hidden page.
func (b *Browser) withFile(ctx context.Context, path string, use func(*Session, runtime.RemoteObjectID) error) error {
	ctx, cancel := context.WithTimeout(ctx, pieceWait)
	defer cancel()
	id, s, err := b.createTarget(ctx, target.CreateTargetParams{URL: "about:blank", Background: new(true), Hidden: new(true)})
	if err != nil {
		return err
	}
	defer Send(b.session, target.CloseTarget, target.CloseTargetParams{TargetID: id})
	field, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: `Object.assign(document.createElement('input'), {type: 'file'})`})
	if err != nil {
		return err
	}
	if _, err := cdp.Call(ctx, s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{path}, ObjectID: field.Result.ObjectID}); err != nil {
		return err
	}
	// Any path gives a file. Only a reading shows that it is there.
	file, err := callOn(ctx, s, field.Result.ObjectID, `async function () { await this.files[0].slice(0, 1).arrayBuffer(); return this.files[0] }`)
	if err != nil {
		return err
	}
	return use(s, file.ObjectID)
}

// callOn calls a function with an object as its this. An argument is another object's id, or travels as JSON.
func callOn(ctx context.Context, s *Session, object runtime.RemoteObjectID, function string, args ...any) (*runtime.RemoteObject, error) {
	params := runtime.CallFunctionOnParams{ObjectID: object, FunctionDeclaration: function, AwaitPromise: new(true)}
	for _, arg := range args {
		passed := new(runtime.CallArgument)
		if id, ok := arg.(runtime.RemoteObjectID); ok {
			passed.ObjectID = id
		} else {
			passed.Value, _ = json.Marshal(arg) // plain data always encodes
		}
		params.Arguments = append(params.Arguments, passed)
	}
	result, err := cdp.Call(ctx, s, runtime.CallFunctionOn, params)
	if err == nil && result.ExceptionDetails != nil {
		err = errors.New("the file could not pass between Chrome and roombrowser")
	}
	return result.Result, err
}

// readFile gives use the content of a file on Chrome's disk.
func (b *Browser) readFile(ctx context.Context, path string, use func(io.Reader) error) error {
	return b.withFile(ctx, path, func(s *Session, file runtime.RemoteObjectID) error {
		return use(&pageFile{ctx: ctx, session: s, file: file})
	})
}

// pageFile reads a page's File, piece by piece.
type pageFile struct {
	ctx     context.Context
	session *Session
	file    runtime.RemoteObjectID
	piece   bytes.Reader
	offset  int64
}

func (f *pageFile) Read(p []byte) (int, error) {
	if f.piece.Len() == 0 {
		if err := f.nextPiece(); err != nil {
			return 0, err
		}
	}
	return f.piece.Read(p)
}

func (f *pageFile) nextPiece() error {
	ctx, cancel := context.WithTimeout(f.ctx, pieceWait)
	defer cancel()
	read, err := callOn(ctx, f.session, f.file, `function (from, size) {
		return new Promise((onload, onerror) => Object.assign(new FileReader(), {onload, onerror}).readAsDataURL(this.slice(from, from + size)))
			.then(({target}) => target.result.split(',')[1] ?? '');
	}`, f.offset, pieceSize)
	if err != nil {
		return err
	}
	var data []byte
	err = json.Unmarshal(read.Value, &data)
	if f.offset += int64(len(data)); f.offset > MaxDownload {
		return errTooLarge
	}
	f.piece.Reset(data)
	return err
}

// sharesDisk reports whether Chrome can read what only we may read. It tries that once.
func (b *Browser) sharesDisk(ctx context.Context) bool {
	if !b.Attached() {
		return true
	}
	b.disk.Lock()
	defer b.disk.Unlock()
	if !b.disk.known {
		b.disk.shared = b.readsOurFile(ctx)
		b.disk.known = ctx.Err() == nil
	}
	return b.disk.shared
}

func (b *Browser) readsOurFile(ctx context.Context) bool {
	file, err := os.CreateTemp("", "roombrowser-probe-")
	if err != nil {
		return false
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString("probe")
	return errors.Join(err, file.Close()) == nil && b.withFile(ctx, file.Name(), func(*Session, runtime.RemoteObjectID) error { return nil }) == nil
}

// chooseDownloadFolder names a folder to a headless Chrome on another disk, which may have none or refuse downloads.
// Any other attached Chrome may be a person's, whose downloads must go where they have them go.
func (b *Browser) chooseDownloadFolder(ctx context.Context) {
	agent := b.version.UserAgent
	if !strings.Contains(agent, "HeadlessChrome") || strings.Contains(agent, "Windows") || b.sharesDisk(ctx) {
		return
	}
	Send(b.session, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", DownloadPath: "/tmp/roombrowser-downloads-" + rand.Text(), EventsEnabled: new(true),
	})
}
