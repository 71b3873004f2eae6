package demo

import "strings"

type invoice struct {
	Number, Customer, Email, Work, Due, Amount, Status string
}

var invoices = []invoice{
	{"1047", "Tidewater Ferries", "accounts@tidewater.example", "Timetable posters", "2026-12-18", "$2,150.00", "Open"},
	{"1046", "Juniper Books", "billing@juniper.example", "Winter catalogue", "2026-12-09", "$860.00", "Open"},
	{"1045", "Lantern Coffee", "office@lantern.example", "Cup and bag designs", "2026-11-27", "$1,320.00", "Paid"},
	{"1044", "Northfield Cycles", "pay@northfield.example", "Shop signs", "2026-11-20", "$3,480.00", "Overdue"},
	{"1043", "Juniper Books", "billing@juniper.example", "Bookmarks", "2026-11-12", "$240.00", "Paid"},
	{"1042", "Marigold Bakery", "hello@marigold.example", "Menu and window lettering", "2026-11-05", "$1,240.00", "Overdue"},
	{"1041", "Tidewater Ferries", "accounts@tidewater.example", "Route map", "2026-10-22", "$1,900.00", "Paid"},
}

func invoicesThat(fit func(invoice) bool) []invoice {
	var found []invoice
	for _, i := range invoices {
		if fit(i) {
			found = append(found, i)
		}
	}
	return found
}

func dueIn(month string) []invoice {
	return invoicesThat(func(i invoice) bool { return strings.HasPrefix(i.Due, month) })
}
