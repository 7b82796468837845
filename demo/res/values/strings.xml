<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">Marquee</string>
    <string name="film">The Long Way Round</string>
    <string name="showing">Tonight at 20:15, Studio 2</string>
    <string name="seat_map">Seat map</string>
    <string name="pick_a_seat">Pick a seat</string>
    <string name="seat_and_price">Row %1$c, seat %2$d: €%3$d</string>
    <string name="book">Book</string>
    <string name="book_this_seat">Book this seat?</string>
    <string name="pay">Pay</string>
    <string name="clear_selection">Clear selection</string>
    <string name="my_tickets">My tickets</string>
    <string name="no_tickets">You have no tickets yet.</string>
    <string name="refund">Refund all</string>
</resources>
