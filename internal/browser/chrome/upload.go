package chrome

import (
	"context"
	"io"
	"mime"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/internal/api"
)

// MaxCarried is how much one upload may hold where Chrome has another disk, since the page then keeps it in memory.
const MaxCarried = 100 << 20

// SeesOurFiles reports whether a path of this machine means anything to the tab's Chrome.
func (t *Tab) SeesOurFiles(ctx context.Context) bool { return t.browser.sharesDisk(ctx) }

// SetFiles puts files of this machine into a file input of that session.
func (t *Tab) SetFiles(ctx context.Context, s *Session, params dom.SetFileInputFilesParams) error {
	if t.SeesOurFiles(ctx) {
		return t.Await(ctx, Start(s, dom.SetFileInputFiles, params), nil)
	}
	field := params.ObjectID
	if field == "" {
		node, err := cdp.Call(ctx, s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: params.BackendNodeID})
		if err != nil {
			return err
		}
		field = node.Object.ObjectID
	}
	return t.Carry(ctx, s, field, params.Files, nil, `function (load) {
		this.files = load.files;
		this.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
		this.dispatchEvent(new Event('change', {bubbles: true}));
	}`)
}

// Carry sends files over the protocol to the page that holds an element, and calls a function on the element
// with a DataTransfer of them. result, which may be nil, says whether that returned true.
func (t *Tab) Carry(ctx context.Context, s *Session, element runtime.RemoteObjectID, paths []string, result *bool, function string) error {
	if err := checkCarried(paths); err != nil {
		return err
	}
	load, err := callOn(ctx, s, element, `() => Object.assign(new DataTransfer(), {pieces: []})`)
	if err != nil {
		return err
	}
	defer Send(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: load.ObjectID})
	for _, path := range paths {
		if err := carryFile(ctx, s, load.ObjectID, path); err != nil {
			return err
		}
	}
	// The page's handlers run in this call, and may open a dialog.
	var called runtime.CallFunctionOnResult
	call := runtime.CallFunctionOnParams{ObjectID: element, FunctionDeclaration: function, Arguments: []*runtime.CallArgument{{ObjectID: load.ObjectID}}, AwaitPromise: new(true)}
	if err = t.Await(ctx, Start(s, runtime.CallFunctionOn, call), &called); err == nil && result != nil {
		*result = string(called.Result.Value) == "true"
	}
	return err
}

func checkCarried(paths []string) error {
	var size int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		size += info.Size()
	}
	if size > MaxCarried {
		return api.Errorf(api.Limit, "This run's Chrome has another disk, so an upload may hold at most %d MiB. Upload fewer or smaller files.", MaxCarried>>20)
	}
	return nil
}

func carryFile(ctx context.Context, s *Session, load runtime.RemoteObjectID, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err := io.CopyBuffer(pieces{ctx, s, load}, io.LimitReader(file, info.Size()), make([]byte, pieceSize)); err != nil {
		return err
	}
	kind, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
	_, err = callOn(ctx, s, load, `function (name, type, lastModified) { this.items.add(new File(this.pieces.splice(0), name, {type, lastModified})) }`,
		filepath.Base(path), kind, info.ModTime().UnixMilli())
	return err
}

// pieces writes to the file that a page is putting together.
type pieces struct {
	ctx     context.Context
	session *Session
	load    runtime.RemoteObjectID
}

func (p pieces) Write(data []byte) (int, error) {
	_, err := callOn(p.ctx, p.session, p.load, `function (base64) {
		const text = atob(base64), bytes = new Uint8Array(text.length);
		for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
		this.pieces.push(new Blob([bytes]));
	}`, data)
	return len(data), err
}
