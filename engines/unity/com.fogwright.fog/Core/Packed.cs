using System;
using System.IO;
using System.IO.Compression;

namespace Fogwright
{
    /// <summary>Bytes as an export holds them: gzipped, then base64.</summary>
    static class Packed
    {
        const int TrailerBytes = 8;
        static readonly uint[] CrcOfByte = CrcTable();

        /// <summary>Inflates to exactly <paramref name="length"/> bytes, and never further.</summary>
        public static byte[] Inflate(string name, string text, int length)
        {
            byte[] gzipped;
            try { gzipped = Convert.FromBase64String(text ?? ""); }
            catch (FormatException) { throw new FogException($"{name} is not valid base64"); }

            var bytes = new byte[length];
            int filled = 0;
            try
            {
                using (var stream = new GZipStream(new MemoryStream(gzipped), CompressionMode.Decompress))
                {
                    for (int read = 1; read > 0 && filled < length; filled += read)
                        read = stream.Read(bytes, filled, length - filled);
                    if (stream.ReadByte() >= 0)
                        throw new FogException($"{name} has the wrong length: it inflates past the {length} bytes that its size needs");
                }
            }
            catch (Exception cause) when (cause is InvalidDataException || cause is IOException)
            {
                throw new FogException($"{name} is not valid gzip: {cause.Message}");
            }
            if (filled < length)
                throw new FogException($"{name} has the wrong length: {filled} bytes, where its size needs {length}");
            // GZipStream takes a stream that is cut off before its checksum as whole.
            if (gzipped.Length < TrailerBytes || BitConverter.ToUInt32(gzipped, gzipped.Length - TrailerBytes) != Crc(bytes))
                throw new FogException($"{name} is not valid gzip: its checksum does not match");
            return bytes;
        }

        static uint Crc(byte[] bytes)
        {
            uint crc = uint.MaxValue;
            foreach (byte value in bytes) crc = CrcOfByte[(byte)(crc ^ value)] ^ (crc >> 8);
            return ~crc;
        }

        static uint[] CrcTable()
        {
            var table = new uint[256];
            for (uint value = 0; value < 256; value++)
            {
                table[value] = value;
                for (int bit = 0; bit < 8; bit++) table[value] = (table[value] >> 1) ^ ((table[value] & 1) * 0xedb88320);
            }
            return table;
        }
    }
}
