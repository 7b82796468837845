package dev.droidconc.demo;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.os.Bundle;
import android.view.Menu;
import android.view.MenuItem;
import android.widget.Button;
import android.widget.TextView;

/** Pick a seat, press Book, then pay. */
public final class BookingActivity extends Activity {
    private SeatMapView seatMap;
    private TextView selection;
    private Button book;

    @Override
    protected void onCreate(Bundle savedState) {
        super.onCreate(savedState);
        setContentView(R.layout.booking);
        seatMap = findViewById(R.id.seat_map);
        selection = findViewById(R.id.selection);
        book = findViewById(R.id.book);
        seatMap.setListener(this::showSelection);
        book.setOnClickListener(view -> askToPay());
        showSelection();
    }

    @Override
    protected void onRestart() {
        super.onRestart();
        seatMap.invalidate(); // A refund may have freed seats.
    }

    @Override
    public boolean onCreateOptionsMenu(Menu menu) {
        getMenuInflater().inflate(R.menu.booking, menu);
        return true;
    }

    @Override
    public boolean onOptionsItemSelected(MenuItem item) {
        switch (item.getItemId()) {
            case R.id.my_tickets -> showTickets();
            case R.id.clear_selection -> seatMap.clearSelection();
            default -> {
                return super.onOptionsItemSelected(item);
            }
        }
        return true;
    }

    private void showSelection() {
        boolean chosen = seatMap.hasSelection();
        selection.setText(chosen ? describeSelection() : getString(R.string.pick_a_seat));
        book.setEnabled(chosen);
    }

    private String describeSelection() {
        return Screening.describe(this, seatMap.selectedRow(), seatMap.selectedColumn());
    }

    private void askToPay() {
        new AlertDialog.Builder(this)
                .setTitle(R.string.book_this_seat)
                .setMessage(describeSelection())
                .setPositiveButton(R.string.pay, (dialog, button) -> pay())
                .setNegativeButton(android.R.string.cancel, null)
                .show();
    }

    private void pay() {
        Screening.TONIGHT.book(seatMap.selectedRow(), seatMap.selectedColumn());
        seatMap.clearSelection();
        showTickets();
    }

    private void showTickets() {
        startActivity(new Intent(this, TicketsActivity.class));
    }
}
