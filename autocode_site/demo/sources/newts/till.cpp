#include <iostream>
#include <vector>
using namespace std;

int main() {
    int t;
    cin >> t;
    while (t--) {
        long long n;
        cin >> n;
        vector<long long> receipt;
        while (n > 0) {
            long long ones = 1;
            while (ones * 10 + 1 <= n) ones = ones * 10 + 1;
            receipt.push_back(min(n / ones, 9LL) * ones);
            n -= receipt.back();
        }
        cout << receipt.size() << "\n";
        for (long long entry : receipt) cout << entry << " ";
        cout << "\n";
    }
}
