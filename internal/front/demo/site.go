// Package demo is a first run: a small built-in billing site, and a chore done on it through the five tools.
package demo

import (
	"context"
	"embed"
	"encoding/csv"
	"errors"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

//go:embed site
var files embed.FS

var pages = template.Must(template.ParseFS(files, "site/*.html"))

// The site's sign-in takes any address with this password. It guards nothing.
const (
	password      = "demo"
	accountCookie = "paperkite_account"
)

// page is what a template shows.
type page struct {
	Title, Section string
	Invoices       []invoice
	Invoice        invoice
	Search, Status string
	Month          string
	Plan, Seats    string
	Done           bool
	Problem        string
}

// Handler serves the site. It keeps no state, so a procedure plays on it the same way every time.
//
//	/               invoices, with Search, Status and Filter
//	/invoices/1042  one invoice, with Tone, Message and Send reminder, which pauses
//	/export         Month and Export, then "Your export is ready" and a download
//	/account        behind a sign-in at /sign-in: any email address, and the password "demo";
//	                then Plan, Seats and Pay now, which pauses and opens a dialog
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", listInvoices)
	mux.HandleFunc("GET /invoices/{number}", showInvoice)
	mux.HandleFunc("POST /invoices/{number}/reminders", sendReminder)
	mux.HandleFunc("GET /export", showExport)
	mux.HandleFunc("GET /invoices.csv", download)
	mux.HandleFunc("GET /account", showAccount)
	mux.HandleFunc("POST /account/plan", changePlan)
	mux.HandleFunc("/sign-in", signIn)
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "site/style.css")
	})
	return mux
}

// Serve serves the site on listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: Handler(), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func render(w http.ResponseWriter, name string, data page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := pages.ExecuteTemplate(w, name, data); err != nil {
		slog.Debug("the demo site could not send a page", "page", name, "err", err)
	}
}

func listInvoices(w http.ResponseWriter, r *http.Request) {
	data := page{Title: "Invoices", Section: "invoices", Search: r.FormValue("search"), Status: r.FormValue("status")}
	data.Invoices = invoicesThat(func(i invoice) bool {
		named := strings.Contains(strings.ToLower(i.Number+" "+i.Customer), strings.ToLower(strings.TrimSpace(data.Search)))
		return named && (data.Status == "" || data.Status == i.Status)
	})
	render(w, "invoices.html", data)
}

func showInvoice(w http.ResponseWriter, r *http.Request) {
	found := invoicesThat(func(i invoice) bool { return i.Number == r.PathValue("number") })
	if len(found) == 0 {
		http.NotFound(w, r)
		return
	}
	render(w, "invoice.html", page{Title: "Invoice " + found[0].Number, Section: "invoices", Invoice: found[0], Done: r.URL.Query().Has("reminded")})
}

func sendReminder(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, strings.TrimSuffix(r.URL.EscapedPath(), "/reminders")+"?reminded", http.StatusSeeOther)
}

func showExport(w http.ResponseWriter, r *http.Request) {
	data := page{Title: "Export invoices", Section: "export", Month: strings.TrimSpace(r.FormValue("month"))}
	if _, err := time.Parse("2006-01", data.Month); err == nil {
		data.Done, data.Invoices = true, dueIn(data.Month)
	} else if r.Form.Has("month") {
		data.Problem = "Give the month as 2026-11."
	}
	render(w, "export.html", data)
}

func download(w http.ResponseWriter, r *http.Request) {
	rows := [][]string{{"Invoice", "Customer", "Due", "Amount", "Status"}}
	for _, i := range dueIn(r.FormValue("month")) {
		rows = append(rows, []string{i.Number, i.Customer, i.Due, i.Amount, i.Status})
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="invoices.csv"`)
	_ = csv.NewWriter(w).WriteAll(rows) // it fails only when the client has gone
}

func showAccount(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie(accountCookie); err != nil {
		http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
		return
	}
	render(w, "account.html", page{Title: "Your account", Section: "account", Done: r.URL.Query().Has("plan"), Plan: r.FormValue("plan"), Seats: r.FormValue("seats")})
}

func changePlan(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, "/account?"+url.Values{"plan": {r.FormValue("plan")}, "seats": {r.FormValue("seats")}}.Encode(), http.StatusSeeOther)
}

func signIn(w http.ResponseWriter, r *http.Request) {
	data := page{Title: "Sign in", Section: "account"}
	if r.Method == http.MethodPost {
		if r.PostFormValue("password") == password {
			http.SetCookie(w, &http.Cookie{Name: accountCookie, Value: "1", Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			http.Redirect(w, r, "/account", http.StatusSeeOther)
			return
		}
		data.Problem = "That is not the password."
	}
	render(w, "sign-in.html", data)
}
