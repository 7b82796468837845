package dev.droidconc.demo;

import android.app.Activity;
import android.os.Bundle;
import android.widget.TextView;

/** Lists the user's seats, and offers a refund. */
public final class TicketsActivity extends Activity {
    @Override
    protected void onCreate(Bundle savedState) {
        super.onCreate(savedState);
        setContentView(R.layout.tickets);
        findViewById(R.id.refund).setOnClickListener(view -> {
            Screening.TONIGHT.refundAll();
            showTickets();
        });
        showTickets();
    }

    private void showTickets() {
        StringBuilder lines = new StringBuilder();
        for (int row = 0; row < Screening.ROWS; row++) {
            for (int column = 0; column < Screening.COLUMNS; column++) {
                if (Screening.TONIGHT.isMine(row, column)) {
                    lines.append(Screening.describe(this, row, column)).append('\n');
                }
            }
        }
        boolean any = lines.length() > 0;
        TextView tickets = findViewById(R.id.tickets);
        tickets.setText(any ? lines.toString() : getString(R.string.no_tickets));
        findViewById(R.id.refund).setEnabled(any);
    }
}
